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

/** Counted in cells from the top left, whichever GPUs the rows and columns stand for. */
interface CellIndex {
  x: number;
  y: number;
}

const MOVES: Record<string, CellIndex> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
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
  @state() private tabStop: CellIndex = { x: 0, y: 0 };

  private withinTable({ x, y }: CellIndex): CellIndex {
    const last = this.rows.length - 1;
    return { x: clamp(x, 0, last), y: clamp(y, 0, last) };
  }

  private async moveFocus(event: KeyboardEvent): Promise<void> {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    this.tabStop = this.withinTable({ x: this.tabStop.x + move.x, y: this.tabStop.y + move.y });
    await this.updateComplete;
    this.querySelector<HTMLElement>('button[tabindex="0"]')?.focus();
  }

  private cellView(row: number, column: number, index: CellIndex) {
    const { content = '', className = 'blank', heat = 0 }: Cell = this.cell(row, column) ?? { content: '' };
    const tabStop = this.withinTable(this.tabStop);
    const button = (picked: number[]) =>
      html`<button
        tabindex=${index.x === tabStop.x && index.y === tabStop.y ? 0 : -1}
        aria-pressed=${picked[0] === row && picked[1] === column}
        @focus=${() => (this.tabStop = index)}
        @keydown=${(event: KeyboardEvent) => this.moveFocus(event)}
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
              ${columns.map((column, x) => this.cellView(row, column, { x, y }))}
            </tr>`,
        )}
      </table>
    </div>`;
  }
}
