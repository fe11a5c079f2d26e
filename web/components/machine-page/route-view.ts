import { html, nothing } from 'lit';
import { formatRate } from '../../../labs/basics/units';
import { familyOf, PATH_CLASSES } from '../../../labs/machine/path-classes';
import type { Topology } from '../../../labs/machine/topology';
import { linkKind } from '../machine-map/words';

/** The route from one part to another: its class, its ceiling, and every link on it. */
export function routeView(topology: Topology, from: string, to: string) {
  const start = topology.part(from);
  const end = topology.part(to);
  const { hops, narrowest, ceiling } = topology.route(from, to);
  const pathClass =
    start.kind === 'gpu' && end.kind === 'gpu' ? topology.pathClass(start.index, end.index) : null;
  const unread = hops.some(({ link }) => link.kind !== 'on-chip' && link.ceiling === undefined);
  const doubt =
    unread || topology.machine.system.topologyHidden ? ', or less: not every link can be read' : '';
  return html`
    <h2>${start.name} to ${end.name}</h2>
    ${pathClass ? html`<p><b>${pathClass}.</b> ${PATH_CLASSES[familyOf(pathClass)]}</p>` : nothing}
    <p>
      ${ceiling ? html`Ceiling: <b>${formatRate(ceiling)}</b> each way${doubt}.` : 'Its ceiling is not known.'}
    </p>
    <ol class="hops">
      <li><b>${start.name}</b></li>
      ${hops.map(
        ({ link, to }) =>
          html`<li class=${link.kind}>
            <span class="small">
              ${linkKind(link)}${link.ceiling ? `, ${formatRate(link.ceiling)}` : ''}
              ${link === narrowest ? html`<mark>narrowest</mark>` : nothing}
            </span>
            <b>${topology.part(to).name}</b>
          </li>`,
      )}
    </ol>
  `;
}
