import { seededRandom } from '../../labs/simulator/random';

/** Picks one of some options at random. A seed must always give the same mystery, so the order of picks is fixed. */
export type Picker = <T>(options: readonly T[]) => T;

export function seededPicker(seed: number): Picker {
  const random = seededRandom(Math.imul(seed, 0x2545_f491));
  return (options) => options[Math.floor(random() * options.length)] as never;
}
