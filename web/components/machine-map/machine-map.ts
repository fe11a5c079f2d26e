import { html, nothing, svg, type PropertyValues, type SVGTemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { classMap } from 'lit/directives/class-map.js';
import type { Machine } from '../../../labs/machine/schema';
import { Topology } from '../../../labs/machine/topology';
import { LabElement } from '../../ui/element';
import { WidthController } from '../../ui/width-controller';
import { layOut, type Box, type LinkPath } from './layout';
import { lightingOf, partsOnRoutes, type LitRoute } from './lighting';
import { boxShape, linkShape } from './shapes';
import { describeLink, describeMap } from './words';
import './machine-map.css';

/** Below this scale the labels cannot be read, so a wider map scrolls instead. */
const SMALLEST_SCALE = 0.72;

/** A part or a link, as it is drawn. */
interface Item {
  id: string;
  label: string;
  isButton: boolean;
  classes: Record<string, boolean>;
  shape: SVGTemplateResult;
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
  @property({ attribute: false }) emphasised: string[] = [];
  /** The link to outline, where that is not each route's narrowest. */
  @property() narrowest?: string;
  /** Parts that a finding names as the cause. */
  @property({ attribute: false }) suspects: string[] = [];
  /** Above 1, the map is drawn larger where there is room. */
  @property({ type: Number }) zoom = 1;
  private readonly width = new WidthController(this);
  private topology!: Topology;

  protected override willUpdate(changes: PropertyValues<this>): void {
    if (changes.has('machine')) this.topology = new Topology(this.machine);
  }

  private itemView({ id, label, isButton, classes, shape }: Item) {
    const className = classMap(classes);
    if (!isButton) return svg`<g class=${className} data-id=${id} aria-hidden="true">${shape}</g>`;
    const press = (event: KeyboardEvent) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      this.emit('pick', id);
    };
    return svg`<g class=${className} data-id=${id} role="button" tabindex="0" aria-label=${label} aria-pressed=${Boolean(classes.picked)}
      @click=${() => this.emit('pick', id)} @keydown=${press}>${shape}</g>`;
  }

  private linkView(linkPath: LinkPath, routes: LitRoute[]) {
    const { link } = linkPath;
    const lighting = lightingOf(this.topology, link, routes, this.narrowest);
    return this.itemView({
      id: link.id,
      label: describeLink(this.topology, link),
      isButton: this.pickable === 'links' && link.kind !== 'on-chip',
      classes: {
        link: true,
        [link.kind]: true,
        lit: Boolean(lighting.forward ?? lighting.backward),
        picked: link.id === this.pickedLink,
        narrowest: Boolean(lighting.narrowest),
        unknown: link.kind === 'pcie' && !link.pcie,
      },
      shape: linkShape(linkPath, lighting),
    });
  }

  private partView(box: Box, onRoutes: Set<string>) {
    const { id, kind, name } = box.part;
    return this.itemView({
      id,
      label: name,
      isButton: this.pickable === 'parts',
      classes: {
        part: true,
        [kind]: true,
        picked: this.picked.includes(id),
        suspect: this.suspects.includes(id),
        lit: onRoutes.has(id) || this.emphasised.includes(id),
        unknown: kind === 'bridge' && Boolean(this.machine.system.topologyHidden),
      },
      shape: boxShape(box, this.machine),
    });
  }

  override render() {
    const { topology, machine, pickable } = this;
    if (this.width.value === 0) return nothing;
    const { width, height, boxes, links } = layOut(topology, this.width.value / this.zoom);
    const routes = this.routes.filter(({ from, to }) => topology.has(from) && topology.has(to));
    const onRoutes = partsOnRoutes(topology, routes);
    const boxesInTabOrder = topology.parts.flatMap(
      ({ id }) => boxes.find(({ part }) => part.id === id) ?? [],
    );
    const scrolls = width * SMALLEST_SCALE > this.width.value;
    return html`<div class="scrolls" tabindex=${scrolls ? 0 : nothing}>
      <svg
        class=${routes.length > 0 ? 'routed' : ''}
        viewBox="0 0 ${width} ${height}"
        style="min-width: ${width * SMALLEST_SCALE}px"
        role=${pickable ? 'group' : 'img'}
        aria-label=${pickable ? `Map of ${machine.name}` : describeMap(topology)}
      >
        ${links.map((linkPath) => this.linkView(linkPath, routes))}
        ${boxesInTabOrder.map((box) => this.partView(box, onRoutes))}
      </svg>
    </div>`;
  }
}
