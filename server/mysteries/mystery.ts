// From a seed, a random machine with one hidden fault. Only the server has this code.
import { gpuId } from '../../labs/machine/topology';
import { mysteryId, mysterySeed } from '../../labs/run/mystery-id';
import type { KnownMachine } from '../../labs/run/target';
import { healthyMachine } from './healthy-machine';
import { HIDDEN_FAULTS } from './hidden-faults';
import { seededPicker } from './picker';

export const MAX_SEED = 999_999;

export function mystery(seed: number) {
  const pick = seededPicker(seed);
  const healthy = healthyMachine(seed, pick);
  const [name, kind] = pick(Object.entries(HIDDEN_FAULTS));
  const part = pick(
    kind.on === 'gpu' ? healthy.gpus.map((_, gpu) => gpuId(gpu)) : healthy.switches.map(({ id }) => id),
  );
  const faulty = structuredClone(healthy);
  kind.plant(faulty, part, pick);
  return { healthy, faulty, name, kind, part };
}

/** The machine behind an id such as "mystery-7". */
export function mysteryMachine(id: string): KnownMachine | undefined {
  const seed = mysterySeed(id);
  if (seed === undefined) return undefined;
  const { faulty, healthy } = mystery(seed);
  return { id: mysteryId(seed), source: 'simulated', machine: faulty, shownAs: healthy };
}
