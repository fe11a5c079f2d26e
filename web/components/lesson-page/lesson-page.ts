import { Task } from '@lit/task';
import 'katex/dist/katex.min.css';
import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Block } from '../../../labs/lesson/lesson';
import { lab } from '../../state/lab';
import { Study } from '../../state/study';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import '../lesson-side/lesson-side';
import { count } from '../../ui/words';
import { prose } from '../../ui/markup';
import '../predict-card/curve-card';
import '../predict-card/predict-card';
import '../question-card/question-card';
import '../run-card/run-card';
import '../tips/lab-term';
import '../tips/lab-value';
import './lesson-page.css';

function blockView(block: Block, study: Study) {
  switch (block.kind) {
    case 'heading':
      return html`<h2 id=${block.id}>${block.text}</h2>`;
    case 'prose':
      return prose(block.html);
    case 'when':
      return study.applies(block) ? html`<div class="rewritten">${prose(block.html)}</div>` : nothing;
    case 'predict':
      return block.counts
        ? html`<curve-card .block=${block} .study=${study}></curve-card>`
        : html`<predict-card .block=${block} .study=${study}></predict-card>`;
    case 'run':
      return html`<run-card .block=${block} .study=${study}></run-card>`;
    case 'question':
      return html`<question-card .block=${block} .study=${study}></question-card>`;
  }
}

@customElement('lesson-page')
export class LessonPage extends LabElement {
  @property() lessonId = '';
  /** Counts restarts, so that every card forgets what was typed into it. */
  private round = 0;

  private readonly study = new Task(this, {
    args: () => [this.lessonId] as const,
    task: ([id], { signal }) => Study.open(id, signal),
  });

  private async restart(study: Study): Promise<void> {
    if (!confirm('Clear your guesses and answers in this lesson, and start it again?')) return;
    await study.restart();
    this.round++;
    this.requestUpdate();
    window.scrollTo(0, 0);
  }

  private ending({ lesson, stepsLeft }: Study) {
    if (stepsLeft > 0) {
      return html`<p class="ahead small">
        The lesson goes on once this step is done. ${count(stepsLeft, 'step')} to go.
      </p>`;
    }
    const planned = lab.me?.today?.lessons ?? [];
    const order = planned.includes(lesson.id) ? planned : lab.lessons.map(({ id }) => id);
    const next = lab.lesson(order[order.indexOf(lesson.id) + 1]);
    return html`<section class="card finish">
      <p class="eyebrow">✓ Lesson finished</p>
      ${
        lesson.keyPoints
          ? html`<h2>Key points</h2>
              ${prose(lesson.keyPoints)}`
          : nothing
      }
      <p>
        <a class="button primary" href=${next ? `/lessons/${next.id}` : '/'}
          >${next ? `Next: ${next.title}` : 'Back to the course'} →</a
        >
      </p>
    </section>`;
  }

  private lesson(study: Study) {
    const { title, summary, module, minutes, objectives } = study.lesson;
    return html`
      <header>
        <p class="eyebrow">
          ${lab.course.modules.find(({ id }) => id === module)?.title} · ${minutes} minutes
        </p>
        <h1>${title}</h1>
        <p class="lede">${summary}</p>
        <section class="objectives" aria-labelledby="objectives">
          <p class="eyebrow" id="objectives">You will be able to</p>
          <ul>
            ${objectives.map((objective) => html`<li>${objective}</li>`)}
          </ul>
        </section>
      </header>
      <lesson-side .study=${study}></lesson-side>
      <article>
        ${keyed(
          this.round,
          study.visibleBlocks.map((block) => blockView(block, study)),
        )}
        ${this.ending(study)}
        ${
          !lab.isStudent && Object.values(study.work).some((part: object) => Object.keys(part).length > 0)
            ? html`<p>
                <button class="button quiet" @click=${() => this.act(() => this.restart(study))}>
                  Start this lesson again
                </button>
              </p>`
            : nothing
        }
        ${problemNotice(this.problem)}
      </article>
    `;
  }

  override render() {
    return html`<div class="page">
      ${this.study.render({
        pending: () => html`<p class="small" role="status">Opening the lesson…</p>`,
        complete: (study) => this.lesson(study),
        error: problemNotice,
      })}
    </div>`;
  }
}
