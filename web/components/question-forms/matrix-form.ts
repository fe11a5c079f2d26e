import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { pairsOf } from '../../../labs/machine/path-classes';
import { gpuId } from '../../../labs/machine/topology';
import { valueOf } from '../../ui/events';
import '../gpu-matrix/gpu-matrix';
import type { Cell } from '../gpu-matrix/gpu-matrix';
import '../machine-map/machine-map';
import { machineNamed, QuestionForm } from './base';

/** A response, like the solution, is the cells joined by commas, in the order of `pairsOf`. */
const cellsOf = (response: unknown) => (typeof response === 'string' ? response.split(',') : []);

function optionView(option: string, chosen: string, isWrong: boolean) {
  const isChosen = option === chosen;
  return html`<option value=${option} .selected=${isChosen}>
    ${option || '?'}${isChosen && isWrong ? ' ✗' : ''}
  </option>`;
}

@customElement('matrix-form')
export class MatrixForm extends QuestionForm<'matrix'> {
  readonly heading = 'Fill in';

  private setCell(index: number, value: string): void {
    const given = cellsOf(this.response);
    const cells = pairsOf(this.form.gpus).map((_pair, other) => given[other] ?? '');
    this.entered = cells.with(index, value).join();
  }

  /** A cell that was marked wrong stays so until the learner changes it. */
  private isWrong(index: number, value: string): boolean {
    const last = this.attempts.at(-1);
    if (!last?.wrongCells?.includes(index)) return false;
    return cellsOf(last.response)[index] === value;
  }

  private cell(row: number, column: number, cells: string[]): Cell | undefined {
    const index = pairsOf(this.form.gpus).findIndex(([from, to]) => from === row && to === column);
    if (index < 0) return undefined;
    const value = cells[index] ?? '';
    const isWrong = this.isWrong(index, value);
    if (this.isClosed)
      return isWrong ? { content: `${value} ✗`, className: 'wrong' } : { content: value, className: value };

    const content = html`<select
      aria-label="GPU ${row} and GPU ${column}"
      aria-invalid=${isWrong}
      @change=${(event: Event) => this.setCell(index, valueOf(event))}
    >
      ${['', ...this.form.options].map((option) => optionView(option, value, isWrong))}
    </select>`;
    return { content, className: isWrong ? 'wrong' : '' };
  }

  override render() {
    const { machine, gpus } = this.form;
    const cells = cellsOf(this.isClosed ? (this.closing?.solution ?? this.lastSent) : this.response);
    return html`<machine-map .machine=${machineNamed(machine)} .emphasised=${gpus.map(gpuId)}></machine-map>
      <gpu-matrix
        label="Your matrix"
        .rows=${gpus.slice(0, -1)}
        .columns=${gpus.slice(1)}
        .cell=${(row: number, column: number) => this.cell(row, column, cells)}
      ></gpu-matrix>`;
  }
}
