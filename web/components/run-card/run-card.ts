import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { guessedCurve } from '../../../labs/lesson/guessed-curve';
import { blocksOf, type RunBlock } from '../../../labs/lesson/lesson';
import { lastGoodResult } from '../../../labs/lesson/work';
import type { Result } from '../../../labs/result/result';
import { chooseMachine, type MachineChoice } from '../../../labs/run/choose-machine';
import type { MachineInfo } from '../../../labs/run/target';
import { browserGpu } from '../../state/browser-gpu';
import { lab } from '../../state/lab';
import type { Study } from '../../state/study';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { onSubmit } from '../../ui/events';
import { changePicker } from '../change-picker/change-picker';
import '../param-controls/param-controls';
import type { Guess } from '../result-chart/guess';
import '../result-view/result-view';
import {
  adapterNote,
  BROWSER_LABEL,
  liveView,
  runAgainLabel,
  runButton,
  runLabel,
  substitution,
} from '../run-form/run-form';
import type { LiveRun } from '../../state/live-run';
import './run-card.css';

const VARIANTS = {
  browser: { className: 'webgpu', heading: 'WebGPU, if you wish' },
  optional: { className: 'probe', heading: 'Probe, if you wish' },
  required: { className: '', heading: 'Run' },
};

/** Whether a run left something undone that another machine might do. */
function fellShort({ status, skipped }: Result): boolean {
  return status === 'ok' ? skipped !== undefined : status !== 'cancelled';
}

/** A lesson's run: its settings and its button, and then its progress or its result. */
@customElement('run-card')
export class RunCard extends LabElement {
  @property({ attribute: false }) block!: RunBlock;
  @property({ attribute: false }) study!: Study;
  @state() private adjusted?: Record<string, unknown>;
  @state() private pickedChanges?: string[];

  private get live(): LiveRun | undefined {
    return this.study.live.get(this.block.id);
  }

  private get latest(): Result | undefined {
    return this.study.work.runs[this.block.id]?.latest;
  }

  private get lastGood(): Result | undefined {
    return lastGoodResult(this.study.work, this.block.id);
  }

  private get changes(): string[] | undefined {
    const { changes, picksChanges } = this.block;
    return picksChanges ? (this.pickedChanges ?? this.latest?.changes ?? []) : changes;
  }

  private get experiment() {
    return lab.experiment(this.block.experiment);
  }

  /** The lesson's parameters, with the learner's own: those just set, or else those of the last run. */
  private get params(): Record<string, unknown> {
    const { params, adjust } = this.block;
    const own = { ...this.latest?.params, ...this.adjusted };
    return { ...params, ...Object.fromEntries(adjust.map((name) => [name, own[name] ?? params[name]])) };
  }

  /** Where the button sends the run. */
  private machineChoice(): MachineChoice {
    const { experiment, params } = this;
    const fixed = this.block.fixed || experiment.browser;
    return chooseMachine({ experiment, params, fixed }, lab.selected, this.fallbackMachine());
  }

  private machineChoiceOn(machine: MachineInfo, params: Record<string, unknown>): MachineChoice {
    return chooseMachine({ experiment: this.experiment, params, fixed: this.block.fixed }, machine);
  }

  /** Why the run is not on the learner's own GPUs, where it might have been. */
  private whyNotOnOwnGpus({ target, obstacle }: MachineChoice): string | undefined {
    if (this.block.fixed) return undefined;
    return obstacle ?? (target.source === 'simulated' ? lab.list.missing?.problem : undefined);
  }

  private fallbackMachine(): MachineInfo {
    return lab.machine(this.block.fallback) ?? lab.selected;
  }

  /** A guess was about the lesson's own parameters, and says nothing of a run with others. */
  private guessFor(params: Record<string, unknown>, target = this.machineChoice().target): Guess | undefined {
    const { lesson, work } = this.study;
    const predict = blocksOf(lesson.blocks, 'predict').find(({ fact }) => fact.of === this.block.id);
    const value = predict && work.guesses[predict.id];
    if (!predict || value === undefined) return undefined;
    const lessonParams = this.machineChoiceOn(target, this.block.params).params;
    if (this.block.adjust.some((name) => String(params[name]) !== String(lessonParams[name])))
      return undefined;
    return { value, unit: predict.unit, fact: predict.fact.name, curve: guessedCurve(predict, work) };
  }

  private runOrCancel({ target, params }: MachineChoice): void {
    if (this.live) this.live.cancel().catch(this.showProblem);
    else
      void this.act(() => this.study.run(this.block, { machine: target.id, changes: this.changes, params }));
  }

  private get variant() {
    if (this.experiment.browser) return VARIANTS.browser;
    return this.block.optional ? VARIANTS.optional : VARIANTS.required;
  }

  private heading({ machine }: MachineInfo) {
    const changes = this.block.changes?.map((change) => machine.changes?.[change]?.summary).join(' ');
    return html`<div>
      <p class="eyebrow">${this.variant.heading}</p>
      <h3>${this.block.title}</h3>
      ${changes ? html`<p class="small">First: ${changes}</p>` : nothing}
    </div>`;
  }

  /** Says where the run will go, until a result has shown that. */
  private destinationNote(choice: MachineChoice) {
    const { latest } = this;
    if (this.experiment.browser)
      return !latest || browserGpu().missing ? html`<p class="small">${adapterNote()}</p>` : nothing;
    const why = this.whyNotOnOwnGpus(choice);
    if (!why || latest?.machine === choice.target.id) return nothing;
    return html`<p class="small">${substitution(why, choice.target)}</p>`;
  }

  private buttonLabel(target: MachineInfo): string {
    const { latest, block } = this;
    if (this.experiment.browser) return BROWSER_LABEL;
    if (block.optional && block.fixed && !latest) return 'Simulate';
    return latest?.machine === target.id ? runAgainLabel(latest.source) : runLabel(target);
  }

  private form(choice: MachineChoice) {
    const { target, params } = choice;
    const { adjust, picksChanges, optional } = this.block;
    const { browser, controls } = this.experiment;
    const pickChanges = (picked: string[]) => (this.pickedChanges = picked);
    return html`<form
      class="run-form"
      ?hidden=${browser && !browserGpu().adapter}
      @submit=${onSubmit(() => this.runOrCancel(choice))}
    >
      <param-controls
        .controls=${Object.entries(controls).filter(([name]) => adjust.includes(name))}
        .values=${params}
        .gpuCount=${target.machine.gpus.length}
        @adjust=${({ detail }: CustomEvent<object>) => (this.adjusted = { ...this.adjusted, ...detail })}
      ></param-controls>
      ${picksChanges ? changePicker(target.machine, this.changes ?? [], pickChanges) : nothing}
      ${runButton(this.live, this.buttonLabel(target), !this.lastGood && !optional)}
    </form>`;
  }

  private fallbackButton(latest: Result) {
    const fallback = this.fallbackMachine();
    if (!fellShort(latest) || latest.adapter || latest.machine === fallback.id) return nothing;
    const simulate = () => this.runOrCancel(this.machineChoiceOn(fallback, this.params));
    return html`<p>
      <button class="button" @click=${simulate}>Simulate it on ${fallback.machine.name} instead</button>
    </p>`;
  }

  private output({ target, params }: MachineChoice) {
    const { live, latest } = this;
    if (live) return liveView(live, this.guessFor(params));
    if (!latest) return nothing;
    const explained = this.block.expects.includes(latest.status);
    const fromAnotherMachine = !latest.adapter && latest.machine !== target.id;
    const textIsOlder = latest.status !== 'ok' && !explained && this.lastGood;
    return html`
      ${fromAnotherMachine ? html`<p class="small">This result, and the text after it, are from ${latest.machineName}.</p>` : nothing}
      <result-view
        .result=${latest}
        .guess=${this.guessFor(latest.params, lab.machine(latest.machine))}
        .explained=${explained}
        .withoutFindings=${Boolean(this.study.lesson.hideFindings)}
      ></result-view>
      ${textIsOlder ? html`<p class="small">The text below keeps to your last good run.</p>` : nothing}
      ${this.fallbackButton(latest)}
    `;
  }

  override render() {
    const choice = this.machineChoice();
    return html`<div
      class="card ${this.variant.className}"
      role="group"
      aria-label="Run: ${this.block.title}"
    >
      ${this.heading(choice.target)} ${this.destinationNote(choice)} ${this.form(choice)}
      ${problemNotice(this.problem)} ${this.output(choice)}
    </div>`;
  }
}
