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
  runButton,
  runLabel,
  substitution,
} from '../run-form/run-form';
import './run-card.css';

@customElement('run-card')
export class RunCard extends LabElement {
  @property({ attribute: false }) block!: RunBlock;
  @property({ attribute: false }) study!: Study;
  @state() private adjusted?: Record<string, unknown>;

  @state() private picked?: string[];

  private get changes(): string[] | undefined {
    const { id, changes, picksChanges } = this.block;
    return picksChanges ? (this.picked ?? this.study.work.runs[id]?.latest?.changes ?? []) : changes;
  }

  private get experiment() {
    return lab.experiment(this.block.experiment);
  }

  /** The lesson's parameters, with the learner's own: those just set, or else those of the last run. */
  private get wantedParams(): Record<string, unknown> {
    const { id, params, adjust } = this.block;
    const own = { ...this.study.work.runs[id]?.latest?.params, ...this.adjusted };
    return { ...params, ...Object.fromEntries(adjust.map((name) => [name, own[name] ?? params[name]])) };
  }

  /** Where the button sends the run. */
  private choice(): MachineChoice {
    const { experiment, wantedParams: params } = this;
    const fixed = this.block.fixed || experiment.browser;
    return chooseMachine({ experiment, params, fixed }, lab.selected, this.fallback());
  }

  private choiceOf(machine: MachineInfo, params: Record<string, unknown>): MachineChoice {
    return chooseMachine({ experiment: this.experiment, params }, machine);
  }

  /** Why the run is not on the learner's own GPUs, where it might have been. */
  private whyNotLive({ target, obstacle }: MachineChoice): string | undefined {
    if (this.block.fixed || this.experiment.browser) return undefined;
    return obstacle ?? (target.source === 'simulated' ? lab.list.missing?.problem : undefined);
  }

  private fallback(): MachineInfo {
    return lab.machine(this.block.fallback) ?? lab.selected;
  }

  /** A guess was about the lesson's own parameters, and says nothing of a run with others. */
  private guessFor(params: Record<string, unknown>, info = this.choice().target): Guess | undefined {
    const { id, adjust } = this.block;
    const asked = this.choiceOf(info, this.block.params).params;
    const predict = blocksOf(this.study.lesson.blocks, 'predict').find(({ fact }) => fact.of === id);
    const value = predict && this.study.work.guesses[predict.id];
    const unchanged = adjust.every((name) => String(params[name]) === String(asked[name]));
    return predict && value !== undefined && unchanged
      ? { value, unit: predict.unit, fact: predict.fact.name, curve: guessedCurve(predict, this.study.work) }
      : undefined;
  }

  private press({ target, params }: MachineChoice): void {
    const live = this.study.live.get(this.block.id);
    if (live) live.cancel().catch(this.complain);
    else
      void this.act(() => this.study.run(this.block, { machine: target.id, changes: this.changes, params }));
  }

  private outcome(latest: Result, lastGood?: Result) {
    const fallback = this.fallback();
    const guess = this.guessFor(latest.params, lab.machine(latest.machine));
    const explained = this.block.expects.includes(latest.status);
    const lacking = latest.status === 'ok' ? latest.skipped : latest.status !== 'cancelled';
    const stuck = lacking && !latest.adapter && latest.machine !== fallback.id;
    const earlier = !latest.adapter && latest.machine !== this.choice().target.id;
    return html`
      ${earlier ? html`<p class="small">This result, and the text after it, are from ${latest.machineName}.</p>` : nothing}
      <result-view
        .result=${latest}
        .guess=${guess}
        .explained=${explained}
        .withoutFindings=${Boolean(this.study.lesson.hideFindings)}
      ></result-view>
      ${latest.status !== 'ok' && !explained && lastGood ? html`<p class="small">The text below keeps to your last good run.</p>` : nothing}
      ${
        stuck
          ? html`<p>
              <button class="button" @click=${() => this.press(this.choiceOf(fallback, this.wantedParams))}>
                Simulate it on ${fallback.machine.name} instead
              </button>
            </p>`
          : nothing
      }
    `;
  }

  override render() {
    const { id, title, adjust, changes, picksChanges, optional } = this.block;
    const choice = this.choice();
    const { target: info, params } = choice;
    const why = this.whyNotLive(choice);
    const live = this.study.live.get(id);
    const latest = this.study.work.runs[id]?.latest;
    const lastGood = lastGoodResult(this.study.work, id);
    const { browser } = this.experiment;
    const label = browser
      ? BROWSER_LABEL
      : optional && !latest && this.block.fixed
        ? 'Simulate'
        : runLabel(
            latest?.machine === info.id ? { ...info, source: latest.source } : info,
            latest?.machine === info.id,
          );
    const changed = changes?.map((change) => info.machine.changes?.[change]?.summary).join(' ');
    return html`<div
      class="card ${browser ? 'webgpu' : optional ? 'probe' : ''}"
      role="group"
      aria-label="Run: ${title}"
    >
      <div>
        <p class="eyebrow">${browser ? 'WebGPU, if you wish' : optional ? 'Probe, if you wish' : 'Run'}</p>
        <h3>${title}</h3>
        ${changed ? html`<p class="small">First: ${changed}</p>` : nothing}
      </div>
      ${why && latest?.machine !== info.id ? html`<p class="small">${substitution(why, info)}</p>` : nothing}
      ${browser && (!latest || browserGpu().missing) ? html`<p class="small">${adapterNote()}</p>` : nothing}
      <form
        class="run-form"
        ?hidden=${browser && !browserGpu().adapter}
        @submit=${onSubmit(() => this.press(choice))}
      >
        <param-controls
          .controls=${Object.entries(this.experiment.controls).filter(([name]) => adjust.includes(name))}
          .values=${params}
          .gpuCount=${info.machine.gpus.length}
          @adjust=${({ detail }: CustomEvent<object>) => (this.adjusted = { ...this.adjusted, ...detail })}
        ></param-controls>
        ${picksChanges ? changePicker(info.machine, this.changes ?? [], (picked) => (this.picked = picked)) : nothing}
        ${runButton(live, label, !lastGood && !optional)}
      </form>
      ${problemNotice(this.problem)}
      ${live ? liveView(live, this.guessFor(params)) : latest ? this.outcome(latest, lastGood) : nothing}
    </div>`;
  }
}
