import { html, type TemplateResult } from 'lit';
import { bench } from '../../state/bench';
import { lab } from '../../state/lab';

export interface Page {
  title: string;
  content: TemplateResult;
}

/** Each page's code loads when it is first visited. */
const PAGES: Record<string, () => [title: string, content: TemplateResult, ...needs: Promise<unknown>[]]> = {
  '/': () => ['Course', html`<home-page></home-page>`, import('../home-page/home-page'), lab.refreshCourse()],
  '/machine': () => ['Machine', html`<machine-page></machine-page>`, import('../machine-page/machine-page')],
  '/builder': () => ['Builder', html`<build-page></build-page>`, import('../build-page/build-page')],
  '/checkup': () => ['Checkup', html`<checkup-page></checkup-page>`, import('../checkup-page/checkup-page')],
  '/bench': () => [
    'Bench',
    html`<bench-page></bench-page>`,
    import('../bench-page/bench-page'),
    bench.refresh(),
  ],
  '/teach': () => ['Class', html`<teach-page></teach-page>`, import('../class/teach-page')],
  '/projector': () => [
    'Projector',
    html`<projector-page></projector-page>`,
    import('../class/projector-page'),
  ],
  '/glossary': () => [
    'Glossary',
    html`<glossary-page></glossary-page>`,
    import('../glossary-page/glossary-page'),
  ],
};

export async function pageFor(path: string): Promise<Page> {
  const lesson = lab.lessons.find(({ id }) => path === `/lessons/${id}`);
  if (lesson) {
    await import('../lesson-page/lesson-page');
    return { title: lesson.title, content: html`<lesson-page .lessonId=${lesson.id}></lesson-page>` };
  }
  const [mystery, seed = `${1 + Math.floor(Math.random() * 9999)}`] =
    /^\/mystery(?:\/(\w+))?$/.exec(path) ?? [];
  if (mystery) {
    // So that a reload, or a link given to a class, opens the same machine.
    history.replaceState(null, '', `/mystery/${seed}`);
    await import('../mystery-page/mystery-page');
    return { title: 'Mystery machine', content: html`<mystery-page .seed=${seed}></mystery-page>` };
  }
  const [report, student = ''] = /^\/report(?:\/([\w-]+))?$/.exec(path) ?? [];
  if (report) {
    await import('../report-page/report-page');
    return { title: 'Lab report', content: html`<report-page .student=${student}></report-page>` };
  }
  const [title, content, ...needs] = PAGES[path]?.() ?? [
    'Not found',
    html`<div class="page">
      <h1>There is no such page</h1>
      <p class="lede">Nothing is at ${path}. <a href="/">Go to the course.</a></p>
    </div>`,
  ];
  await Promise.all(needs);
  return { title, content };
}

export async function joinPage(): Promise<Page> {
  await import('../class/join-page');
  return { title: 'Join the class', content: html`<join-page></join-page>` };
}
