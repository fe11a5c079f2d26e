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
import type { LitRoute } from './machine-map';
import { describeLink } from './words';
import './run-map.css';

const MOST_LISTED = 4;

type Routed = Measurement & { route: NonNullable<Measurement['route']> };

/** The measurements that the run puts forward; failing that, the best on each route. Wrong data comes first. */
function featured({ measurements, featured }: Result, topology: Topology): Routed[] {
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

function lit(row: Routed): LitRoute[] {
  const load = row.labels.company === 'together' ? (row.value ?? undefined) : undefined;
  return legsOf(row.route).map((leg) => ({ ...leg, note: valueText(row), load }));
}

/** A machine's map with a run on it: where the bytes went, how fast, and what held them back. */
@customElement('run-map')
export class RunMap extends LabElement {
  @property({ attribute: false }) machine!: Machine;
  @property({ attribute: false }) result?: Result;

  private caption(topology: Topology, rows: Routed[], result: Result) {
    const name = (id: string) => topology.part(id).name;
    const narrowest = unique(
      rows
        .flatMap(({ route }) => legsOf(route))
        .flatMap(({ from, to }) => topology.route(from, to).narrowest ?? []),
    );
    return html`
      ${rows.slice(0, MOST_LISTED).map((row) => {
        const { from, via, to } = row.route;
        return html`<p class="route">
          <span
            >${from === to && !via ? `Inside ${name(from)}` : [from, via ?? [], to].flat().map(name).join(' → ')}</span
          >
          <b>${valueText(row)}</b>
        </p>`;
      })}
      ${
        narrowest.length > 0 && narrowest.length <= 2
          ? html`<p>
              Narrowest link, outlined: ${narrowest.map((link) => describeLink(topology, link)).join('; ')}.
            </p>`
          : nothing
      }
      ${rows.length === 0 ? html`<p>The lit links carried this run’s data.</p>` : nothing}
      <p class="row">${sourceBadge(result)}</p>
    `;
  }

  override render() {
    const { machine, result } = this;
    const topology = new Topology(machine);
    const rows = result && !result.routes ? featured(result, topology) : [];
    const routes = result?.routes?.flatMap(legsOf) ?? rows.flatMap(lit);
    return html`<figure>
      <machine-map .machine=${machine} .routes=${routes}></machine-map>
      <figcaption class="small">
        ${
          result && routes.length > 0
            ? this.caption(topology, rows, result)
            : html`<p>
                A thicker line is a faster link; “4.0 ×16” is its PCIe generation and lanes. A copy that you
                run lights its route.
              </p>`
        }
        ${machine.system.topologyHidden ? html`<p>This machine hides whatever lies between its CPU and its GPUs.</p>` : nothing}
      </figcaption>
    </figure>`;
  }
}
