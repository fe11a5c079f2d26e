import type { Quantity } from '../../../labs/basics/units';
import type { Curve } from '../../../labs/result/result';

export interface Guess extends Quantity {
  fact: string;
  /** The index of the measurement that it is about, once that is known. */
  row?: number;
  curve?: Curve['points'];
}
