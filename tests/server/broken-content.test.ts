// A server goes on with whatever content is sound, and tells the instructor of the rest.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { builtInContent } from '../../server/basics/paths';
import { Library } from '../../server/content/library';
import { startServer } from '../../server/http/listen';
import { serveClass } from '../support/class';
import { folderOf, lessonText } from '../support/content';
import { client, lanelab, scratchFolder } from '../support/lab';
import { builtIn, builtInText } from '../support/machines';

const TYPO = lessonText('It ran at {{ no.such }}.');
const NOT_YAML = 'version: 1\n[';
const figure = (words) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 20"><text y="15">${words}</text></svg>`;
const QUESTION = '::::choice{id=pick}\nWhich?\n\n- [ ] This\n\n  No.\n\n- [x] That\n\n  Yes.\n::::';
const ON_MY_RIG = '::run{id=copy experiment=device-copy on=my-rig}';

const SOUND = {
  'lessons/mine.md': lessonText(`First words.\n\n${QUESTION}`),
  'lessons/links.md': lessonText('See [mine](lesson:mine), and a [word](term:own-word).'),
  'lessons/drawn.md': lessonText('![A drawing](figures/a.svg)').replace('minutes', 'module: own\nminutes'),
  'lessons/runs.md': lessonText(ON_MY_RIG),
  'figures/a.svg': figure('Drawn words'),
  'machines/my-rig.yaml': builtInText('teaching-rig'),
  'plans/hour.yaml':
    'version: 1\ntitle: Hour\nsteps:\n  - { minutes: 5, lesson: mine }\n  - { minutes: 5, lesson: links }\n',
  'course.yaml': 'version: 1\nmodules:\n  - { id: own, title: My own, summary: Mine. }\n',
  'glossary.yaml': 'version: 1\nterms:\n  own-word: { term: Word, definition: A word., lesson: mine }\n',
};

const idsOf = (library) => library.outlines.map(({ lesson }) => lesson.id);
const textOf = async (library, id) => JSON.stringify((await library.rendered(id)).lesson);
const firstFile = (subfolder, ending) => {
  const library = new Library();
  const uses = ({ lesson }) => Object.keys(library.copyOf(lesson.id).files);
  const isWanted = (name) => name.startsWith(subfolder) && name.endsWith(ending);
  const name = library.outlines.flatMap(uses).find(isWanted);
  const users = library.outlines.filter((outline) => uses(outline).includes(name));
  return { name, users: users.map(({ lesson }) => lesson.id) };
};

let everyLesson;
beforeAll(async () => {
  const library = await Library.ofWhatIsSound(folderOf(SOUND));
  expect(library.problems).toEqual([]);
  everyLesson = idsOf(library);
});

describe('at the start', () => {
  async function startWith(broken) {
    const library = await Library.ofWhatIsSound(folderOf({ ...SOUND, ...broken }));
    const missing = everyLesson.filter((id) => !idsOf(library).includes(id));
    return { library, missing, told: library.problems.join('\n') };
  }

  it.each([
    ['lessons/mine.md', TYPO, ['mine']],
    ['lessons/mine.md', Buffer.from([0xff, 0xfe, 0x2d]), ['mine']],
    ['lessons/Bad Name.md', TYPO, []],
    ['lessons/lanes.md', TYPO, ['lanes']],
    ['figures/a.svg', '<svg><script/>', ['drawn']],
    ['machines/my-rig.yaml', NOT_YAML, ['runs']],
    ['recordings/cut.json', '{"recordedOn": ', []],
    ['plans/hour.yaml', NOT_YAML, []],
    ['course.yaml', NOT_YAML, []],
    ['glossary.yaml', NOT_YAML, []],
  ])('a broken %s is named, and costs only the lessons that need it', async (file, text, lost) => {
    const { library, missing, told } = await startWith({ [file]: text });
    expect(told).toContain(file);
    expect(missing).toEqual(lost);
    const modules = library.modules.map(({ id }) => id);
    expect(library.outlines.filter(({ lesson }) => !modules.includes(lesson.module))).toEqual([]);
  });

  it('a plan keeps the time of a lesson that is left out, and its other lessons', async () => {
    const { library } = await startWith({ 'lessons/mine.md': TYPO });
    expect(library.plans.get('hour').steps).toEqual([
      { minutes: 5, activity: 'mine (not available)' },
      { minutes: 5, lesson: 'links' },
    ]);
  });

  it.each([
    ['figures', '.svg', '<svg><script/>'],
    ['programs', '.cu', Buffer.from([0xff, 0xfe, 0x2d])],
  ])('a built-in file of %s does not take the place of a broken one', async (subfolder, ending, text) => {
    const { name, users } = firstFile(subfolder, ending);
    const { missing, told } = await startWith({ [name]: text });
    expect(told).toContain(name);
    expect(missing).toEqual(users);
  });

  it('a built-in machine stands in for a broken one, and that is said for as long as it does', async () => {
    const { library, missing } = await startWith({ 'machines/teaching-rig.yaml': NOT_YAML });
    expect(missing).toEqual([]);
    await library.reload();
    expect(library.machines.get('teaching-rig').machine).toEqual(builtIn('teaching-rig'));
    expect(library.problems).toContain('The built-in machine "teaching-rig" stands in for yours.');
  });

  it('a mistake that does not stop a file is a warning, also after a reload', async () => {
    const { library, missing } = await startWith({
      'lessons/mine.md': lessonText('A formula: $\\frac{1$'),
      'plans/hour.yaml': SOUND['plans/hour.yaml'].replace('Hour', 'Lab #2'),
    });
    await library.reload();
    expect(missing).toEqual([]);
    expect(library.problems).toEqual([
      expect.stringMatching(/^Warning: .*mine.md:8: .*formula/),
      expect.stringMatching(/^Warning: .*hour.yaml:2: /),
    ]);
  });

  it('an unknown module, and a term’s unknown lesson, are named at their lines', async () => {
    const { missing, told } = await startWith({
      'lessons/drawn.md': SOUND['lessons/drawn.md'].replace('module: own', 'module: onw'),
      'glossary.yaml': SOUND['glossary.yaml'].replace('lesson: mine', 'lesson: mien'),
    });
    expect(missing).toEqual(['drawn']);
    expect(told).toMatch(/\/glossary.yaml:3: own-word names the lesson "mien"/);
    expect(told).toMatch(/drawn.md:5: course.yaml has no module "onw"/);
  });

  it('a file in place of a subfolder is named', async () => {
    expect(await startWith({ recordings: '' })).toMatchObject({
      missing: [],
      told: expect.stringMatching(/recordings: ENOTDIR/),
    });
  });
});

describe('at a reload', () => {
  it('every broken file keeps its last good version, and the others are taken', async () => {
    const folder = folderOf(SOUND);
    const save = (file, text) => writeFileSync(join(folder, file), text);
    const library = await Library.ofWhatIsSound(folder);
    const yamlFiles = Object.keys(SOUND).filter((file) => file.endsWith('.yaml'));
    for (const file of yamlFiles) save(file, NOT_YAML);
    save('lessons/mine.md', TYPO);
    save('figures/a.svg', '<svg><script/>');
    expect(await library.reload()).toBe(false);

    save('lessons/links.md', lessonText('New words on a [word](term:own-word).'));
    expect(await library.reload()).toBe(true);
    expect(idsOf(library)).toEqual(everyLesson);
    expect(await textOf(library, 'links')).toContain('New words');
    expect(await textOf(library, 'mine')).toContain('First words');
    expect(await textOf(library, 'drawn')).toContain('Drawn words');
    expect(library.machines.has('my-rig')).toBe(true);
    expect(library.plans.get('hour').title).toBe('Hour');
    expect(library.modules.at(-1).title).toBe('My own');
    expect(library.glossary.map(({ id }) => id)).toContain('own-word');
    for (const file of [...yamlFiles, 'mine.md', 'a.svg']) expect(library.problems.join()).toContain(file);
  });

  it('a lesson keeps a machine whose file was renamed, and goes when its own file does', async () => {
    const folder = folderOf(SOUND);
    const library = await Library.ofWhatIsSound(folder);
    renameSync(join(folder, 'machines/my-rig.yaml'), join(folder, 'machines/other.yaml'));
    await library.reload();
    expect(await textOf(library, 'runs')).toContain('my-rig');
    expect(library.machines.has('my-rig')).toBe(true);

    rmSync(join(folder, 'lessons/runs.md'));
    await library.reload();
    expect(idsOf(library)).not.toContain('runs');
    expect(library.machines.has('my-rig')).toBe(false);
    expect(library.problems).toEqual([]);
  });

  it('a broken replacement for a built-in lesson says that the built-in one is still served', async () => {
    const folder = folderOf(SOUND);
    const library = await Library.ofWhatIsSound(folder);
    writeFileSync(join(folder, 'lessons/lanes.md'), TYPO);
    await library.reload();
    expect(library.copyOf('lanes').text).toBe(readFileSync(join(builtInContent, 'lessons/lanes.md'), 'utf8'));
    expect(library.problems.at(-1)).toMatch(/^The built-in lesson "lanes" is served/);
  });
});

describe('a class that restarts with a typo in its lesson', () => {
  const folder = folderOf(SOUND);
  const options = { args: ['--content', folder] };
  const stop = new AbortController();
  let lab;
  let ada;
  let instructorsNews;
  let adasNews;
  const next = async (news) => (await news.next()).value;
  const PROBLEMS = {
    type: 'content-problems',
    problems: [
      expect.stringMatching(/needs mending/),
      expect.stringMatching(/mine.md:8: .*no run has that id/),
      expect.stringMatching(/"mine" is left out/),
    ],
  };

  /** Gives the news once the server has taken the connection. */
  async function listen(member) {
    const response = await fetch(`${lab.url}/api/news`, {
      headers: { cookie: member.cookie() },
      signal: stop.signal,
    });
    async function* events() {
      for await (const chunk of response.body.pipeThrough(new TextDecoderStream()))
        for (const [, json] of chunk.matchAll(/^data: (.*)$/gm)) yield JSON.parse(json);
    }
    return events();
  }

  beforeAll(async () => {
    const first = await serveClass(options);
    const student = await first.student('Ada');
    await student.send('POST', '/lessons/mine/pick/answer', { response: 1 });
    await first.instructor.send('PATCH', '/class', { plan: 'hour' });
    await first.stop('SIGKILL');
    writeFileSync(join(folder, 'lessons/mine.md'), TYPO);
    lab = await serveClass({ ...options, data: first.data, port: new URL(first.url).port });
    ada = client(lab.url, student.cookie());
    instructorsNews = await listen(lab.instructor);
    adasNews = await listen(ada);
  }, 120_000);
  afterAll(async () => {
    stop.abort();
    await lab.stop();
  });

  it('serves the rest, and shows a student no path', async () => {
    for (const path of ['/course', '/lessons/links', '/report'])
      expect((await ada.send('GET', path)).status).toBe(200);
    for (const path of ['/class?lesson=links', '/class/export'])
      expect((await lab.instructor.send('GET', path)).status).toBe(200);
    expect((await ada.send('GET', '/me')).body.today.lessons).toEqual(['links']);
    const { status, body } = await ada.send('GET', '/lessons/mine');
    expect(status).toBe(404);
    expect(body.error.message).toMatch(/^[^/]*work in it is kept/);
  });

  it('tells the instructor on connecting, and again after news of the course', async () => {
    expect(await next(instructorsNews)).toEqual(PROBLEMS);
    await lab.instructor.send('PATCH', '/class', { plan: null });
    expect(await next(instructorsNews)).toEqual({ type: 'course' });
    expect(await next(instructorsNews)).toEqual(PROBLEMS);
  });

  it('brings the lesson back with its work once it is mended, and never told the student', async () => {
    writeFileSync(join(folder, 'lessons/.saving'), SOUND['lessons/mine.md']);
    renameSync(join(folder, 'lessons/.saving'), join(folder, 'lessons/mine.md'));
    expect(await next(instructorsNews)).toEqual({ type: 'course' });
    expect(await next(instructorsNews)).toEqual({ type: 'content-problems', problems: [] });
    expect([await next(adasNews), await next(adasNews)]).toEqual([{ type: 'course' }, { type: 'course' }]);
    expect((await ada.send('GET', '/lessons/mine')).body.work.attempts.pick).toHaveLength(1);
  });
});

it('starts for a learner alone too, and names broken and misplaced files in the terminal and the page', async () => {
  const content = folderOf({ 'lessons/mine.md': TYPO, 'stray.md': lessonText('Words.') });
  const terminal = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const server = await startServer({ port: 0, data: scratchFolder(), content });
  const stop = new AbortController();
  try {
    const { problems } = (await client(server.url).stream('/news', stop.signal).next()).value;
    expect(problems.join('\n')).toMatch(/stray.md: this is a lesson.*\n.*mine.md:8: /);
    expect(terminal).toHaveBeenCalledWith(problems.join('\n'));
  } finally {
    stop.abort();
    terminal.mockRestore();
    await server.close();
  }
});

it('leaves the other commands strict', async () => {
  const folder = folderOf({ 'lessons/mine.md': TYPO });
  expect(await lanelab(['list', '--content', folder])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^\S*mine.md:8: .*\n$/),
  });
});
