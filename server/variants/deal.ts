// What a variant is given. Marks can be reproduced only while these give the same in every release.
import { createHash } from 'node:crypto';
import { at, range } from '../../labs/basics/lists';

/** A number in [0, 1) that follows from the words alone. */
function fractionOf(...words: (string | number)[]): number {
  return createHash('sha256').update(words.join(' ')).digest().readUInt32BE() / 2 ** 32;
}

/** The items in an order of the variant's own. Lists with different labels are shuffled independently. */
export function shuffle<Item>(items: readonly Item[], label: string, variant: number): Item[] {
  return items
    .map((item, index) => ({ item, rank: fractionOf(label, variant, index) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/**
 * One of the options, as cards are dealt: the variants take a shuffled pack in turn, and then a new one. So the options
 * are used evenly, and consecutive variants never get the same. Different labels are dealt independently.
 */
export function deal<Option>(options: readonly Option[], label: string, variant: number): Option {
  const count = options.length;
  // Two options can only alternate.
  if (count <= 2) return at(shuffle(options, label, 0), variant % count);

  const round = Math.floor(variant / count);
  const pack = shuffle(range(count), label, round);
  const lastDealt = at(shuffle(range(count), label, round - 1), -1);
  const order = pack[0] === lastDealt ? [at(pack, 1), lastDealt, ...pack.slice(2)] : pack;
  return at(options, at(order, variant % count));
}
