import { html, nothing, svg, type PropertyValues, type SVGTemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { classMap } from 'lit/directives/class-map.js';
import { sum } from '../../../labs/basics/statistics';
import { formatRate } from '../../../labs/basics/units';
import type { Machine } from '../../../labs/machine/schema';
import { Topology, type Hop, type Link } from '../../../labs/machine/topology';
import { LabElement } from '../../ui/element';
import { WidthController } from '../../ui/width-controller';
import { layOut } from './layout';
import { boxShape, lineShape, type LineMarks } from './shapes';
import { describeLink, describeMap } from './words';
import './machine-map.css';

export interface LitRoute {
  from: string;
  to: string;
  /** Written under the link at its GPU end. */
  note?: string;
  /** GB/s, for a copy that ran together with the others. A link that several share is marked with their sum. */
  load?: number;
}

/** Below this scale the labels cannot be read, so a wider map scrolls instead. */
const SMALLEST_SCALE = 0.72;

/** A hop between nodes that are not neighbours on the map runs along each stretch of line between them. */
function direction(topology: Topology, link: Link, { from, to }: Hop): 'forward' | 'backward' | undefined {
  const [a, b] = link.ends;
  if ([a, b, from, to].every((id) => topology.part(id).kind === 'node')) {
    const [low, start, end] = [a, from, to].map((id) => topology.part(id).index) as [number, number, number];
    return start <= low && low < end ? 'forward' : end <= low && low < start ? 'backward' : undefined;
  }
  return from === a && to === b ? 'forward' : from === b && to === a ? 'backward' : undefined;
}

/** Draws a machine. With `pickable` set, its parts or its links are buttons that fire `pick` with their id. */
@customElement('machine-map')
export class MachineMap extends LabElement {
  @property({ attribute: false }) machine!: Machine;
  @property({ attribute: false }) routes: LitRoute[] = [];
  @property() pickable?: 'parts' | 'links';
  @property({ attribute: false }) picked: string[] = [];
  /** Apart from `picked`, since a PCIe link has the id of the part below it. */
  @property() pickedLink?: string;
  /** Parts to draw boldly. */
  @property({ attribute: false }) marked: string[] = [];
  /** The link to outline, where that is not each route's narrowest. */
  @property() narrowest?: string;
  /** Parts that a finding blames. */
  @property({ attribute: false }) suspects: string[] = [];
  /** Above 1, the map is drawn larger where there is room. */
  @property({ type: Number }) zoom = 1;
  private readonly width = new WidthController(this);
  private topology!: Topology;

  protected override willUpdate(changes: PropertyValues<this>): void {
    if (changes.has('machine')) this.topology = new Topology(this.machine);
  }

  private marks(link: Link, routes: LitRoute[]): LineMarks {
    const { topology } = this;
    const marks: LineMarks = {};
    const loads = { forward: [] as number[], backward: [] as number[] };
    for (const { from, to, note, load } of routes) {
      const { hops, narrowest } = topology.route(from, to);
      for (const way of hops.flatMap((hop) => direction(topology, link, hop) ?? [])) {
        marks[way] = true;
        if (load) loads[way].push(load);
      }
      marks.narrowest ||= (this.narrowest ?? narrowest?.id) === link.id;
      const gpuEnd = topology.part(to).kind === 'gpu' ? hops.at(-1) : hops[0];
      if (gpuEnd?.link === link) marks.note ??= note;
    }
    const [busier = []] = Object.values(loads).sort((a, b) => sum(b) - sum(a));
    if (busier.length > 1) marks.note = `Σ ${formatRate(sum(busier))}`;
    return marks;
  }

  private item(
    id: string,
    label: string,
    button: boolean,
    classes: Record<string, boolean>,
    shape: SVGTemplateResult,
  ) {
    const className = classMap(classes);
    if (!button) return svg`<g class=${className} data-id=${id} aria-hidden="true">${shape}</g>`;
    const press = (event: KeyboardEvent) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      this.emit('pick', id);
    };
    return svg`<g class=${className} data-id=${id} role="button" tabindex="0" aria-label=${label} aria-pressed=${Boolean(classes.picked)}
      @click=${() => this.emit('pick', id)} @keydown=${press}>${shape}</g>`;
  }

  override render() {
    const { topology, machine, pickable } = this;
    if (this.width.value === 0) return nothing;
    const { width, height, boxes, lines } = layOut(topology, this.width.value / this.zoom);
    const routes = this.routes.filter(({ from, to }) => topology.has(from) && topology.has(to));
    const visited = new Set(
      routes.flatMap(({ from, to }) => [from, ...topology.route(from, to).hops.map((hop) => hop.to)]),
    );

    const lineViews = lines.map((line) => {
      const { link } = line;
      const marks = this.marks(link, routes);
      const lit = Boolean(marks.forward ?? marks.backward);
      const classes = {
        link: true,
        [link.kind]: true,
        lit,
        picked: link.id === this.pickedLink,
        narrowest: Boolean(marks.narrowest),
        unknown: link.kind === 'pcie' && !link.pcie,
      };
      return this.item(
        link.id,
        describeLink(topology, link),
        pickable === 'links' && link.kind !== 'on-chip',
        classes,
        lineShape(line, marks),
      );
    });
    const boxViews = topology.parts.flatMap(({ id, kind, name }) => {
      const box = boxes.find(({ part }) => part.id === id);
      const classes = {
        part: true,
        [kind]: true,
        picked: this.picked.includes(id),
        suspect: this.suspects.includes(id),
        lit: visited.has(id) || this.marked.includes(id),
        unknown: kind === 'bridge' && Boolean(machine.system.topologyHidden),
      };
      return box ? this.item(id, name, pickable === 'parts', classes, boxShape(box, machine)) : [];
    });

    const scrolls = width * SMALLEST_SCALE > this.width.value;
    return html`<div class="scrolls" tabindex=${scrolls ? 0 : nothing}>
      <svg
        class=${routes.length > 0 ? 'routed' : ''}
        viewBox="0 0 ${width} ${height}"
        style="min-width: ${width * SMALLEST_SCALE}px"
        role=${pickable ? 'group' : 'img'}
        aria-label=${pickable ? `Map of ${machine.name}` : describeMap(topology)}
      >
        ${lineViews} ${boxViews}
      </svg>
    </div>`;
  }
}
