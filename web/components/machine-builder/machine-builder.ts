import { html, type PropertyValues } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { messageOf } from '../../../labs/basics/errors';
import { at } from '../../../labs/basics/lists';
import { MiB } from '../../../labs/basics/units';
import { allowPeers, applyEdit, editableCopy, type Edit } from '../../../labs/builder/edits';
import type { Challenge } from '../../../labs/lesson/forms';
import type { Machine } from '../../../labs/machine/schema';
import { gpuId, NVSWITCH, Topology } from '../../../labs/machine/topology';
import { machineSchema } from '../../../labs/machine/validation';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { download } from '../../ui/files';
import '../machine-map/machine-map';
import { valueOf } from '../../ui/events';
import { Forecaster } from './forecaster';
import { inspector } from './inspector';
import { figuresView } from './figures';
import { toolButton } from './tool-button';
import './machine-builder.css';

/** The training run that is predicted where no challenge names one. */
const USUAL_TRAINING = { model: 64 * MiB, batch: 2 ** 20 };

/** Gives nothing for a draft that is missing or is no valid machine. */
function parseDraft(draft?: string): Machine | undefined {
  try {
    return machineSchema.parse(JSON.parse(draft ?? ''));
  } catch {
    return undefined;
  }
}

/** A machine to edit on its map, with predictions that follow every change. */
@customElement('machine-builder')
export class MachineBuilder extends LabElement {
  @property({ attribute: false }) start!: Machine;
  @property({ attribute: false }) challenge?: Challenge;
  /** What `save` was last given, on an earlier visit. */
  @property({ attribute: false }) draft?: string;
  @property({ attribute: false }) save!: (draft: string) => Promise<unknown>;
  /** The machine after each change, for Undo and Redo. */
  @state() private versions: Machine[] = [];
  @state() private versionIndex = 0;
  @state() private picked = gpuId(0);
  private readonly forecaster = new Forecaster(this);

  private get machine(): Machine {
    return at(this.versions, this.versionIndex);
  }

  protected override willUpdate(changes: PropertyValues): void {
    if (!this.hasUpdated) {
      const start = editableCopy(this.start);
      const draft = parseDraft(this.draft);
      this.versions = draft ? [start, draft] : [start];
      this.versionIndex = this.versions.length - 1;
    }
    if (changes.has('versions') || changes.has('versionIndex'))
      this.forecaster.predict(this.machine, this.challenge?.params ?? USUAL_TRAINING);
  }

  private showVersion(versionIndex: number): void {
    this.versionIndex = versionIndex;
    this.problem = '';
    this.save(JSON.stringify(this.machine)).catch(
      (error: unknown) => (this.problem = `This change is not saved. ${messageOf(error)}`),
    );
  }

  private addVersion(machine: Machine): void {
    this.versions = [...this.versions.slice(0, this.versionIndex + 1), machine];
    this.showVersion(this.versionIndex + 1);
  }

  private readonly apply = (edit: Edit) => {
    try {
      this.addVersion(applyEdit(this.machine, edit));
    } catch (error) {
      this.problem = messageOf(error);
    }
  };

  private async yaml(): Promise<string> {
    return (await import('yaml')).stringify(this.machine, { aliasDuplicateObjects: false });
  }

  /** Outside a challenge, the machine can be replaced, named and put to use. */
  private freeTools() {
    const { machine } = this;
    const restart = (event: Event) =>
      this.addVersion(editableCopy(lab.machine(valueOf(event))?.machine ?? machine));
    const rename = (event: Event) => this.apply((copy) => (copy.name = valueOf(event).trim() || copy.name));
    const useForRuns = () => this.act(async () => lab.add(await this.yaml(), 'your machine'));
    const inUse = JSON.stringify(lab.selected.machine) === JSON.stringify(machine);
    return html`
      <select aria-label="Start from" .value=${live('')} @change=${restart}>
        <option value="">Start from…</option>
        ${lab.list.machines.map(({ id, machine: { name } }) => html`<option value=${id}>${name}</option>`)}
      </select>
      <input
        type="text"
        aria-label="Its name"
        maxlength="60"
        .value=${live(machine.name)}
        @change=${rename}
      />
      ${toolButton(inUse ? '✓ Runs use it now' : 'Use it for runs', useForRuns, inUse)}
    `;
  }

  private toolbar() {
    const { versions, versionIndex } = this;
    const startAgain = () => this.addVersion(at(versions, 0));
    const saveYaml = () =>
      this.act(async () => download('machine.yaml', 'application/yaml', await this.yaml()));
    return html`<p class="row tools">
      ${toolButton('Undo', () => this.showVersion(versionIndex - 1), versionIndex === 0)}
      ${toolButton('Redo', () => this.showVersion(versionIndex + 1), versionIndex === versions.length - 1)}
      ${this.challenge ? toolButton('Start again', startAgain) : this.freeTools()}
      ${toolButton('Save as YAML', saveYaml)}
    </p>`;
  }

  private drawing(picked: string) {
    const { machine } = this;
    const peersAllowed = machine.peers?.groups?.length !== 0;
    return html`<div class="drawing">
      <machine-map
        pickable="parts"
        zoom="1.25"
        .machine=${machine}
        .picked=${[picked]}
        .suspects=${machine.faults.flatMap((fault) => fault.at ?? [])}
        @pick=${({ detail }: CustomEvent<string>) => (this.picked = detail)}
      ></machine-map>
      <p class="row small">
        Pick any part to change it.
        <label class="option"
          ><input
            type="checkbox"
            .checked=${live(peersAllowed)}
            @change=${() => this.apply(allowPeers(!peersAllowed))}
          />The driver allows peer access</label
        >
      </p>
    </div>`;
  }

  override render() {
    const topology = new Topology(this.machine);
    const picked = topology.has(this.picked) && this.picked !== NVSWITCH ? this.picked : gpuId(0);
    return html`
      ${this.toolbar()} ${figuresView(this.machine, this.forecaster, this.challenge)} ${this.drawing(picked)}
      ${inspector(topology, topology.part(picked), this.apply)} ${problemNotice(this.problem)}
    `;
  }
}
