import { html, nothing, type PropertyValues } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { messageOf } from '../../../labs/basics/errors';
import { at } from '../../../labs/basics/lists';
import { formatNumber, formatQuantity, MiB, type Quantity } from '../../../labs/basics/units';
import { allowPeers, applyEdit, editableCopy, type Edit } from '../../../labs/builder/edits';
import { billOf, formatPrice, priceOf } from '../../../labs/builder/shop';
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
import { action, inspector } from './inspector';
import './machine-builder.css';

const USUAL_JOB = { model: 64 * MiB, batch: 2 ** 20 };
const TROUBLES: Record<string, string> = { corrupt: 'wrong data', hung: 'hangs', unsupported: 'cannot run' };

function restored(draft?: string): Machine[] {
  try {
    return [machineSchema.parse(JSON.parse(draft ?? ''))];
  } catch {
    return [];
  }
}

function trend(now: Quantity, before?: Quantity) {
  const change = Math.round(100 * (now.value / (before?.value ?? now.value) - 1));
  return Math.abs(change) < 2 || now.unit === '%'
    ? nothing
    : html`<span class="small">${change > 0 ? '▲' : '▼'} ${formatNumber(Math.abs(change))}%</span>`;
}

/** A machine to edit on its map, with predictions that follow every change. */
@customElement('machine-builder')
export class MachineBuilder extends LabElement {
  @property({ attribute: false }) start!: Machine;
  @property({ attribute: false }) challenge?: Challenge;
  /** What `save` was last given, on an earlier visit. */
  @property({ attribute: false }) draft?: string;
  @property({ attribute: false }) save!: (draft: string) => Promise<unknown>;
  @state() private versions: Machine[] = [];
  @state() private place = 0;
  @state() private picked = gpuId(0);
  private readonly forecaster = new Forecaster(this);

  private get machine(): Machine {
    return at(this.versions, this.place);
  }

  protected override willUpdate(changes: PropertyValues): void {
    if (!this.hasUpdated) {
      this.versions = [editableCopy(this.start), ...restored(this.draft)];
      this.place = this.versions.length - 1;
    }
    if (changes.has('versions') || changes.has('place'))
      this.forecaster.predict(this.machine, this.challenge?.params ?? USUAL_JOB);
  }

  private goTo(place: number): void {
    this.place = place;
    this.problem = '';
    this.save(JSON.stringify(this.machine)).catch(
      (error: unknown) => (this.problem = `This change is not saved. ${messageOf(error)}`),
    );
  }

  private become(machine: Machine): void {
    this.versions = [...this.versions.slice(0, this.place + 1), machine];
    this.goTo(this.place + 1);
  }

  private readonly apply = (edit: Edit) => {
    try {
      this.become(applyEdit(this.machine, edit));
    } catch (error) {
      this.problem = messageOf(error);
    }
  };

  private async yaml(): Promise<string> {
    return (await import('yaml')).stringify(this.machine, { aliasDuplicateObjects: false });
  }

  private figures() {
    const { machine, challenge, forecaster } = this;
    const price = priceOf(machine);
    const rows = forecaster.forecasts.flatMap(({ experiment, facts }) =>
      Object.entries(facts).map(([name, title]) => {
        const { result, earlier, current } = forecaster.results.get(experiment) ?? {};
        const value = result?.status === 'ok' ? result.facts[name] : undefined;
        const goal = name === 'throughput' ? challenge?.goal : undefined;
        return html`<div aria-busy=${!current}>
          <dt>${title}</dt>
          <dd>
            <b class=${result && !value ? 'missed' : ''}
              >${value ? formatQuantity(value) : result ? (TROUBLES[result.status] ?? 'fails') : '…'}</b
            >
            ${value ? trend(value, earlier?.facts[name]) : nothing}
            ${goal ? html`<span class="goal small">${value && value.value >= goal.value ? '✓' : '✗'} at least ${formatQuantity(goal)}</span>` : nothing}
          </dd>
        </div>`;
      }),
    );
    const bill = Object.entries(billOf(machine)).flatMap(([part, credits]) =>
      credits ? `${part} ${formatNumber(credits)}` : [],
    );
    return html`<div class="figures">
      <p class="row"><span class="badge simulated">simulated</span></p>
      <dl>
        ${
          price
            ? html`<div>
                <dt>Price</dt>
                <dd>
                  <b>${formatPrice(price)}</b>
                  ${challenge ? html`<span class="goal small">${price <= challenge.budget ? '✓' : '✗'} at most ${formatNumber(challenge.budget)}</span>` : nothing}
                </dd>
              </div>`
            : nothing
        }
        ${rows}
      </dl>
      ${price ? html`<p class="small">${bill.join(' · ')}. The prices are invented.</p>` : nothing}
    </div>`;
  }

  private freeTools() {
    const { machine } = this;
    const restart = (event: Event) =>
      this.become(editableCopy(lab.machine(valueOf(event))?.machine ?? machine));
    const rename = (event: Event) => this.apply((copy) => (copy.name = valueOf(event).trim() || copy.name));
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
      ${action(inUse ? '✓ Runs use it now' : 'Use it for runs', () => this.act(async () => lab.add(await this.yaml(), 'your machine')), inUse)}
    `;
  }

  override render() {
    const { machine, place, versions } = this;
    const topology = new Topology(machine);
    const picked = topology.has(this.picked) && this.picked !== NVSWITCH ? this.picked : gpuId(0);
    const peers = machine.peers?.groups?.length !== 0;
    return html`
      <p class="row tools">
        ${action('Undo', () => this.goTo(place - 1), place === 0)}
        ${action('Redo', () => this.goTo(place + 1), place === versions.length - 1)}
        ${this.challenge ? action('Start again', () => this.become(at(versions, 0))) : this.freeTools()}
        ${action('Save as YAML', () => this.act(async () => download('machine.yaml', 'application/yaml', await this.yaml())))}
      </p>
      ${this.figures()}
      <div class="plan">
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
              .checked=${live(peers)}
              @change=${() => this.apply(allowPeers(!peers))}
            />The driver allows peer access</label
          >
        </p>
      </div>
      ${inspector(topology, topology.part(picked), this.apply)} ${problemNotice(this.problem)}
    `;
  }
}
