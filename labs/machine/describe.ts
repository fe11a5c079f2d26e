import { unique } from '../basics/lists';
import type { Machine } from './schema';

/** A card's name without the words that every card has. */
export const shortCardName = (name: string) => name.replace(/^(NVIDIA |GeForce |Tesla )+/, '');

/** "2 × NVIDIA A100, NVIDIA T4". */
export function describeGpus({ gpus }: Machine): string {
  const names = gpus.map(({ card }) => card.name);
  const counted = unique(names).map(
    (name) => [names.filter((other) => other === name).length, name] as const,
  );
  return counted.map(([count, name]) => (count > 1 ? `${count} × ${name}` : name)).join(', ');
}
