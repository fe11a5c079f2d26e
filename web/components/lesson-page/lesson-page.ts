import { Task } from '@lit/task';
import 'katex/dist/katex.min.css';
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { applies, type TextBasis } from '../../../labs/lesson/basis';
import { isDone } from '../../../labs/lesson/done';
import {
  isProgramLesson,
  type Block,
  type Html,
  type Lesson,
  type PredictBlock,
  type ProseBlock,
  type QuestionBlock,
  type WhenBlock,
} from '../../../labs/lesson/lesson';
import { runBlock } from '../../../labs/lesson/view';
import { askedOf } from '../../../labs/lesson/work';
import { lab } from '../../state/lab';
import { Study } from '../../state/study';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { mixedNotice, originsNote } from '../basis-notes/basis-notes';
import { paperAhead, paperEnd, paperHeader, removedNotice, stopNotice } from '../assignments/paper-parts';
import '../lesson-side/lesson-side';
import { count } from '../../../labs/basics/words';
import { prose } from '../../ui/markup';
import '../predict-card/curve-card';
import '../predict-card/predict-card';
import '../question-card/question-card';
import '../run-card/run-card';
import '../step-figure/lab-steps';
import '../tips/lab-term';
import '../tips/lab-value';
import './lesson-page.css';

function textView(block: ProseBlock | WhenBlock, index: number, study: Study) {
  const basis = study.basisAt(index) as TextBasis;
  if (block.kind === 'when' && !applies(block, basis)) return nothing;
  return html`<div class=${block.kind === 'when' ? 'rewritten' : ''} data-block=${index}>
    ${prose(block.html)} ${basis.mixed ? mixedNotice(study, block, basis) : originsNote(study, basis)}
  </div>`;
}

/** A step that is done keeps the words that it was done in, whatever has become of the lesson. */
function asDone<Step extends PredictBlock | QuestionBlock>(step: Step, { work }: Study): Step {
  return (isDone(step, work) ? askedOf(step, work)?.block : undefined) ?? step;
}

/** The map follows a run that has a machine, once it is made or is the next to be. */
function runForMap(step: string, study: Study) {
  const block = runBlock(study.view, step);
  if (!block || lab.experiment(block.experiment).browser) return nothing;
  return block.optional && !study.displayedRun(step) ? nothing : step;
}

function guessView(block: PredictBlock, index: number, study: Study) {
  const run = runForMap(block.fact.of, study);
  return block.counts
    ? html`<curve-card data-block=${index} data-run=${run} .block=${block} .study=${study}></curve-card>`
    : html`<predict-card data-block=${index} data-run=${run} .block=${block} .study=${study}></predict-card>`;
}

/** A cited value finds its figures by the `data-block` round it. */
function blockView(block: Block, index: number, study: Study) {
  switch (block.kind) {
    case 'heading':
      return html`<h2 id=${block.id}>${block.text}</h2>`;
    case 'prose':
    case 'when':
      return textView(block, index, study);
    case 'predict':
      return guessView(asDone(block, study), index, study);
    case 'run':
      return html`<run-card
        data-run=${runForMap(block.id, study)}
        .block=${block}
        .study=${study}
      ></run-card>`;
    case 'question':
      return html`<question-card
        class=${block.form.type}
        data-block=${index}
        .block=${asDone(block, study)}
        .study=${study}
      ></question-card>`;
  }
}

function lessonHeader({ title, summary, module, minutes, objectives }: Lesson) {
  return html`<header>
    <p class="eyebrow">${lab.course.modules.find(({ id }) => id === module)?.title} · ${minutes} minutes</p>
    <h1>${title}</h1>
    <p class="lede">${summary}</p>
    <section class="objectives" aria-labelledby="objectives">
      <p class="eyebrow" id="objectives">You will be able to</p>
      <ul>
        ${objectives.map((objective) => html`<li>${objective}</li>`)}
      </ul>
    </section>
  </header>`;
}

function closingPart(title: string, text: Html) {
  if (!text) return nothing;
  return html`<h2>${title}</h2>
    ${prose(text)}`;
}

/** A lesson that is in today's plan is followed by the plan's next, and any other by the course's. */
function nextLessonLink(lesson: Lesson) {
  const today = lab.me?.today?.lessons ?? [];
  const ids = today.includes(lesson.id) ? today : lab.lessons.map(({ id }) => id);
  const next = lab.lesson(ids[ids.indexOf(lesson.id) + 1]);
  if (!next) return html`<a class="button primary" href="/">Back to the course →</a>`;
  return html`<a class="button primary" href="/lessons/${next.id}">Next: ${next.title} →</a>`;
}

const closingParts = ({ keyPoints, readNext }: Lesson) =>
  html`${closingPart('Key points', keyPoints)} ${closingPart('Read next', readNext)}`;

function ending(study: Study) {
  const { lesson, stepsLeft, paper, stopsFor } = study;
  if (paper) return paperAhead(study) ?? paperEnd(study, paper, closingParts(lesson));
  if (stepsLeft > 0) {
    return html`<p class="ahead small">
      The lesson goes on once this step is done. ${count(stepsLeft, 'step')} to go.
    </p>`;
  }
  if (stopsFor) return stopNotice(stopsFor);
  return html`<section class="card finish">
    <p class="eyebrow">✓ Lesson finished</p>
    ${closingParts(lesson)}
    <p>${nextLessonLink(lesson)}</p>
  </section>`;
}

@customElement('lesson-page')
export class LessonPage extends LabElement {
  @property() lessonId = '';
  /** The cards are made afresh at each restart, so that they forget what was typed into them. */
  @state() private restarts = 0;

  private readonly study = new Task(this, {
    args: () => [this.lessonId] as const,
    task: ([id], { signal }) => Study.open(id, signal),
    onComplete: (study) => {
      if (this.isConnected) lab.lessonOnScreen = study;
    },
  });

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (lab.lessonOnScreen === this.study.value) lab.lessonOnScreen = undefined;
  }

  private async restart(study: Study): Promise<void> {
    if (!confirm('Clear your guesses and answers in this lesson, and start it again?')) return;
    await study.restart();
    this.restarts++;
    window.scrollTo(0, 0);
  }

  private restartButton(study: Study) {
    const { guesses, runs, attempts, hints, drafts } = study.work;
    const begun = [guesses, runs, attempts, hints, drafts].some((byStep) => Object.keys(byStep).length > 0);
    if (lab.isStudent || !begun) return nothing;
    return html`<p>
      <button class="button quiet" @click=${() => this.act(() => this.restart(study))}>
        Start this lesson again
      </button>
    </p>`;
  }

  private lessonView(study: Study) {
    if (study.paper && !lab.paper(study.lesson.id)) return removedNotice();
    const blocks = study.visibleBlocks.map((block, index) => blockView(block, index, study));
    return html`
      ${study.paper ? paperHeader(study, study.paper) : lessonHeader(study.lesson)}
      <lesson-side .study=${study}></lesson-side>
      <article class=${isProgramLesson(study.lesson) ? 'wide' : ''}>
        ${keyed(this.restarts, blocks)} ${ending(study)} ${this.restartButton(study)}
        ${problemNotice(this.problem)}
      </article>
    `;
  }

  override render() {
    return html`<div class="page">
      ${this.study.render({
        pending: () => html`<p class="small" role="status">Opening the lesson…</p>`,
        complete: (study) => this.lessonView(study),
        error: problemNotice,
      })}
    </div>`;
  }
}
