import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { unique } from '../../../labs/basics/lists';
import type { Machine } from '../../../labs/machine/schema';
import { Topology } from '../../../labs/machine/topology';
import { valueText } from '../../../labs/result/describe';
import { legsOf } from '../../../labs/result/flows';
import type { Measurement, Result } from '../../../labs/result/result';
import { LabElement } from '../../ui/element';
import { sourceBadge } from '../../ui/source-badge';
import './machine-map';
import type { LitRoute } from './lighting';
import { describeLink } from './words';
import './run-map.css';

const MAX_LISTED = 4;

type Routed = Measurement & { route: NonNullable<Measurement['route']> };

/** The measurements that the run puts forward; failing that, the best on each route. Wrong data comes first. */
function featuredRows({ measurements, featured }: Result, topology: Topology): Routed[] {
  const rank = ({ value }: Measurement) => value ?? Number.MAX_VALUE;
  const ranked =
    featured?.flatMap((index) => measurements[index] ?? []) ??
    measurements.toSorted((a, b) => rank(b) - rank(a));
  const routed = ranked.filter((row): row is Routed =>
    Boolean(row.route && Object.values(row.route).every((id) => topology.has(id))),
  );
  const key = ({ route }: Routed) => `${route.from} ${route.via} ${route.to}`;
  const best = routed.filter((row) => routed.find((other) => key(other) === key(row)) === row);
  return best.sort((a, b) => measurements.indexOf(a) - measurements.indexOf(b));
}

function litRoutesOf(row: Routed): LitRoute[] {
  const load = row.labels.company === 'together' ? (row.value ?? undefined) : undefined;
  return legsOf(row.route).map((leg) => ({ ...leg, note: valueText(row), load }));
}

function routeEntry(topology: Topology, row: Routed) {
  const { from, via, to } = row.route;
  const name = (id: string) => topology.part(id).name;
  const stops = via ? [from, via, to] : [from, to];
  const text = from === to && !via ? `Inside ${name(from)}` : stops.map(name).join(' → ');
  return html`<p class="route"><span>${text}</span> <b>${valueText(row)}</b></p>`;
}

function narrowestNote(topology: Topology, rows: Routed[]) {
  const legs = rows.flatMap(({ route }) => legsOf(route));
  const links = unique(legs.flatMap(({ from, to }) => topology.route(from, to).narrowest ?? []));
  if (links.length === 0 || links.length > 2) return nothing;
  return html`<p>
    Narrowest link, outlined: ${links.map((link) => describeLink(topology, link)).join('; ')}.
  </p>`;
}

function runCaption(topology: Topology, rows: Routed[], result: Result) {
  return html`
    ${rows.slice(0, MAX_LISTED).map((row) => routeEntry(topology, row))} ${narrowestNote(topology, rows)}
    ${rows.length === 0 ? html`<p>The lit links carried this run’s data.</p>` : nothing}
    <p class="row">${sourceBadge(result)}</p>
  `;
}

const HOW_TO_READ = html`<p>
  A thicker line is a faster link; “4.0 ×16” is its PCIe generation and lanes. A copy that you run lights its
  route.
</p>`;

/** A machine's map with a run on it: where the bytes went, how fast, and what held them back. */
@customElement('run-map')
export class RunMap extends LabElement {
  @property({ attribute: false }) machine!: Machine;
  @property({ attribute: false }) result?: Result;

  override render() {
    const { machine, result } = this;
    const topology = new Topology(machine);
    const rows = result && !result.routes ? featuredRows(result, topology) : [];
    const routes = result?.routes?.flatMap(legsOf) ?? rows.flatMap(litRoutesOf);
    return html`<figure>
      <machine-map .machine=${machine} .routes=${routes}></machine-map>
      <figcaption class="small">
        ${result && routes.length > 0 ? runCaption(topology, rows, result) : HOW_TO_READ}
        ${machine.system.topologyHidden ? html`<p>This machine hides whatever lies between its CPU and its GPUs.</p>` : nothing}
      </figcaption>
    </figure>`;
  }
}
