import { html } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { clamp } from '../../../labs/basics/lists';
import { LabElement } from '../../ui/element';
import './gpu-matrix.css';

export interface Cell {
  content: unknown;
  className?: string;
  /** From 0 to 1: how strongly the cell is tinted. */
  heat?: number;
}

const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** A table with a row and a column for each GPU. With `picked` set, its cells fire `pick` with their pair. */
@customElement('gpu-matrix')
export class GpuMatrix extends LabElement {
  @property() label = '';
  @property({ attribute: false }) rows: number[] = [];
  @property({ attribute: false }) columns?: number[];
  @property({ attribute: false }) cell!: (row: number, column: number) => Cell | undefined;
  @property({ attribute: false }) picked?: number[];
  /** The one cell that Tab stops at. Arrow keys reach the rest. */
  @state() private stop: [number, number] = [0, 0];

  private async move(event: KeyboardEvent): Promise<void> {
    const step = MOVES[event.key];
    if (!step) return;
    event.preventDefault();
    const within = (place: number) => clamp(place, 0, this.rows.length - 1);
    this.stop = [within(this.stop[0] + step[0]), within(this.stop[1] + step[1])];
    await this.updateComplete;
    this.querySelector<HTMLElement>('button[tabindex="0"]')?.focus();
  }

  private cellView(row: number, column: number, place: [number, number]) {
    const { content = '', className = 'blank', heat = 0 } = this.cell(row, column) ?? {};
    const stops = place.every((at, axis) => at === Math.min(this.stop[axis] ?? 0, this.rows.length - 1));
    const button = (picked: number[]) =>
      html`<button
        tabindex=${stops ? 0 : -1}
        aria-pressed=${picked[0] === row && picked[1] === column}
        @focus=${() => (this.stop = place)}
        @keydown=${(event: KeyboardEvent) => this.move(event)}
        @click=${() => this.emit('pick', [row, column])}
      >
        ${content}
      </button>`;
    return html`<td class=${className} style="--heat: ${heat}">
      ${this.picked ? button(this.picked) : content}
    </td>`;
  }

  override render() {
    const { rows, columns = rows } = this;
    const name = (gpu: number) =>
      html`<span class=${columns.length > 4 ? 'visually-hidden' : ''}>GPU </span>${gpu}`;
    return html`<div class="scrolls" tabindex="0" role="group" aria-label=${this.label}>
      <table>
        <tr>
          <td></td>
          ${columns.map((gpu) => html`<th scope="col">${name(gpu)}</th>`)}
        </tr>
        ${rows.map(
          (row, y) =>
            html`<tr>
              <th scope="row">GPU ${row}</th>
              ${columns.map((column, x) => this.cellView(row, column, [y, x]))}
            </tr>`,
        )}
      </table>
    </div>`;
  }
}
