import { unique } from '../basics/lists';
import type { Machine } from './schema';

/** A card's name without the words that every card has. */
export const shortCardName = (name: string) => name.replace(/^(NVIDIA |GeForce |Tesla )+/, '');

/** "2 × NVIDIA A100, NVIDIA T4". */
export function describeGpus({ gpus }: Machine): string {
  const names = gpus.map(({ card }) => card.name);
  const withCount = (name: string) => {
    const count = names.filter((other) => other === name).length;
    return count > 1 ? `${count} × ${name}` : name;
  };
  return unique(names).map(withCount).join(', ');
}
