import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { count } from '../../../labs/basics/words';
import type { ProgramTask } from '../../../labs/lesson/forms';
import type { Attempt } from '../../../labs/lesson/work';
import type { MarkedTest } from '../../../labs/marking/verdicts';
import { lab } from '../../state/lab';
import type { ProgramRuns } from '../../state/program-runs';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { trafficMap } from '../program-result/traffic';
import { spansOf } from '../program-result/program-result';
import { nameOf } from './places';

const MARKS = {
  passed: { sign: '✓', words: 'Passed' },
  failed: { sign: '✗', words: 'Failed' },
  open: { sign: '○', words: 'Not checked yet' },
};

const mark = (status: keyof typeof MARKS) =>
  html`<span class="mark ${status}" role="img" aria-label=${MARKS[status].words}
    >${MARKS[status].sign}</span
  >`;

const openCheck = (title: string) => html`<li>${mark('open')} <span>${title}</span></li>`;

/** The reply beside the editor has the finding of a failure, and the first two checks have no figure to give. */
function madeCheck({ title, passed, finding }: MarkedTest['checks'][number], index: number) {
  const figures = passed && index >= 2 ? html`<span class="small">${finding}</span>` : nothing;
  return html`<li>${mark(passed ? 'passed' : 'failed')} <span>${title} ${figures}</span></li>`;
}

function testView(test: MarkedTest, index: number, { checks: titles }: ProgramTask) {
  const { checks, args } = test;
  const failure = checks.find(({ passed }) => !passed);
  const unreached = failure ? titles.slice(titles.indexOf(failure.title) + 1) : [];
  return html`<details ?open=${Boolean(failure)}>
    <summary>
      ${mark(failure ? 'failed' : 'passed')} Test ${index + 1}: ${nameOf(test)}
      ${args.length > 0 ? html`<span class="small">with <code>${args.join(' ')}</code></span>` : nothing}
    </summary>
    <ul>
      ${checks.map(madeCheck)} ${unreached.map(openCheck)}
    </ul>
  </details>`;
}

function testsView(tests: MarkedTest[], task: ProgramTask) {
  const left = task.hiddenTests + 1 - tests.length;
  return html`<h3>Your last check</h3>
    ${tests.map((test, index) => testView(test, index, task))}
    ${left > 0 ? html`<p class="small">${count(left, 'more test')} to come, once it passes this one.</p>` : nothing}`;
}

/** No check has a mark beside it, since none will be given a verdict before the due time. */
function withheldTaskView(task: ProgramTask) {
  const more = task.hiddenTests > 0 ? `, and makes ${count(task.hiddenTests, 'more test')}` : '';
  return html`<h3>What is checked</h3>
    <ul>
      ${task.checks.map((title) => html`<li><span class="mark" aria-hidden="true">•</span> <span>${title}</span></li>`)}
    </ul>
    <p class="small">
      Submit simulates your program on ${nameOf(task)}, with fresh arguments${more}. You will see how it did
      once the assignment is due. Run costs no try, so test it well first.
    </p>`;
}

function taskView(task: ProgramTask) {
  const more =
    task.hiddenTests > 0
      ? ` It then makes ${count(task.hiddenTests, 'more test')}, and names the machines afterwards.`
      : '';
  return html`<h3>What is checked</h3>
    <ul>
      ${task.checks.map(openCheck)}
    </ul>
    <p class="small">Check simulates your program on ${nameOf(task)}, with fresh arguments.${more}</p>`;
}

/** Beside an exercise's editor: its checks, and the latest run. The run's diagnostics and timeline fire `line`. */
@customElement('program-feedback')
export class ProgramFeedback extends LabElement {
  @property({ attribute: false }) task!: ProgramTask;
  /** The last that was marked. */
  @property({ attribute: false }) attempt?: Attempt;
  @property({ attribute: false }) runs!: ProgramRuns;
  @property({ type: Boolean }) withheld = false;

  protected override updated(): void {
    const evidence = this.attempt?.evidence;
    if (evidence) this.runs.showEvidence(evidence).catch(this.showProblem);
  }

  private activity() {
    const { live, checking } = this.runs;
    const doing = checking ? 'Checking' : live?.activity;
    return html`<div role="status">${doing ? html`<p class="activity small">${doing}…</p>` : nothing}</div>`;
  }

  private latestRun() {
    const { shown, line } = this.runs;
    if (!shown) {
      const machine = lab.machineOf(this.task);
      return machine ? html`<div class="start">${trafficMap(machine, [])}</div>` : nothing;
    }
    const { result, wasMarked, focus } = shown;
    return html`<p class="eyebrow">${wasMarked ? 'The run that was checked' : 'Your last run'}</p>
      ${keyed(
        result,
        html`<program-result
          .result=${result}
          .duration=${Math.max(0, ...spansOf(result).map(({ end }) => end))}
          .line=${line}
          .about=${focus}
          ?wasMarked=${wasMarked}
        ></program-result>`,
      )}`;
  }

  private checks() {
    if (this.withheld) return withheldTaskView(this.task);
    const tests = this.attempt?.tests;
    return tests ? testsView(tests, this.task) : taskView(this.task);
  }

  override render() {
    return html`<h2 class="visually-hidden">Checks and runs of ${this.task.file}</h2>
      <section class="checks">${this.checks()} ${this.activity()}</section>
      ${problemNotice(this.problem)} ${this.latestRun()}`;
  }
}
