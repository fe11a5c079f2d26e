import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ByteSet, CHUNK_BYTES } from '../../labs/programs/races/byte-set';
import { FreeRanges } from '../../labs/programs/sandbox/address-ranges';

const SIZE = 4 * CHUNK_BYTES;
const nearAnEdge = fc
  .tuple(fc.nat(2), fc.integer({ min: -70, max: 70 }))
  .map(([chunk, shift]) => Math.max(0, chunk * CHUNK_BYTES + shift));
const stretch = fc.tuple(
  nearAnEdge,
  fc.oneof(fc.integer({ min: 1, max: 70 }), fc.constant(CHUNK_BYTES + 70)),
);
const stretches = fc.array(stretch, { minLength: 1, maxLength: 5 });

function both(list) {
  const set = new ByteSet();
  const plain = new Uint8Array(SIZE);
  for (const [offset, bytes] of list) {
    set.add(offset, bytes);
    plain.fill(1, offset, offset + bytes);
  }
  return { set, plain };
}

it('a set of bytes answers as a plain array would', () => {
  fc.assert(
    fc.property(stretches, stretches, stretch, (first, second, [offset, bytes]) => {
      const a = both(first);
      const b = both(second);
      const fromRuns = new Uint8Array(SIZE);
      a.set.forEachRun((start, length) => fromRuns.fill(1, start, start + length));
      expect(Buffer.compare(fromRuns, a.plain)).toBe(0);
      expect(a.set.size).toBe(a.plain.reduce((count, member) => count + member, 0));
      expect(a.set.hasAny(offset, bytes)).toBe(a.plain.subarray(offset, offset + bytes).includes(1));
      expect(a.set.firstCommon(b.set) ?? -1).toBe(
        a.plain.findIndex((member, index) => member && b.plain[index]),
      );
      expect(a.set.covers(b.set)).toBe(b.plain.every((member, index) => !member || a.plain[index]));
    }),
  );
});

it('ranges that are taken never overlap, and join up again when they are given back', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.integer({ min: 1, max: 30 }), fc.option(fc.nat()))), (steps) => {
      const free = new FreeRanges({ start: 0, end: 1000 });
      const taken = [];
      for (const [bytes, returned] of steps) {
        const range = free.take(bytes);
        expect(taken.filter(({ start, end }) => start < range.end && range.start < end)).toEqual([]);
        taken.push(range);
        if (returned !== null) free.giveBack(...taken.splice(returned % taken.length, 1));
      }
      for (const range of taken) free.giveBack(range);
      expect(free.take(1000)).toEqual({ start: 0, end: 1000 });
    }),
  );
});
