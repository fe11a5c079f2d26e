import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Hung } from '../../labs/basics/errors';
import { MiB } from '../../labs/basics/units';
import { subrange } from '../../labs/runtime/memory';
import { comparePattern, patternOf, writePattern } from '../../labs/runtime/pattern';
import { Contents, View } from '../../labs/simulator/contents';
import { RaceError } from '../../labs/simulator/race-detector';
import { Simulator } from '../../labs/simulator/simulator';
import { builtIn, simulate } from '../support/machines';

const rig = builtIn('teaching-rig');

it('holds the same words as a real array, after any fills, copies and sums', () => {
  const LENGTH = 64;
  const place = fc.nat(LENGTH - 1);
  const edit = fc.record({
    kind: fc.constantFrom('fill', 'pattern', 'write', 'copy', 'add', 'map'),
    to: place,
    from: place,
    length: place,
    seed: fc.nat(3),
  });
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 12 }), (edits) => {
      const view = new View(new Contents(LENGTH), 0, LENGTH);
      const real = new Uint32Array(LENGTH);
      view.fill(0);
      for (const { kind, to, from, seed, ...rest } of edits) {
        const length = Math.min(rest.length + 1, LENGTH - to, LENGTH - from);
        const part = view.subrange(to, length);
        const realPart = real.subarray(to, to + length);
        if (kind === 'fill') [part, realPart].forEach((words) => words.fill(seed));
        if (kind === 'write') part.write(realPart.fill(7).fill(9, length / 2));
        if (kind === 'pattern') writePattern(realPart, patternOf(seed));
        if (kind === 'pattern') part.fillPattern(patternOf(seed));
        if (kind === 'copy') real.copyWithin(to, from, from + length);
        if (kind === 'copy') part.copyFrom(view.subrange(from, length));
        if (kind === 'add')
          real.slice(from, from + length).forEach((word, index) => (realPart[index] += word));
        if (kind === 'add') part.add(view.subrange(from, length));
        if (kind === 'map') realPart.set(realPart.map((word) => Math.imul(word, 0xfedc_ba99) + seed));
        if (kind === 'map') part.map(0xfedc_ba99, seed);
        expect(part.sum()).toBe(realPart.reduce((total, word) => (total + word) >>> 0, 0));
        expect(part.checkPattern(patternOf(seed)).firstWrong).toBe(
          comparePattern(realPart, patternOf(seed)).firstWrong,
        );
      }
      expect(view.read()).toEqual(real);
      expect(view.checkPattern(patternOf(1))).toEqual(comparePattern(real, patternOf(1)));
    }),
  );
});

describe('ordering', () => {
  function upload(machine = rig) {
    const gpu = new Simulator(machine);
    const first = gpu.streamCreate(0);
    const second = gpu.streamCreate(0);
    const host = gpu.mallocHost(0, MiB);
    const device = gpu.malloc(0, MiB);
    const spare = gpu.malloc(0, MiB);
    gpu.host.fillPattern(host, patternOf(1));
    gpu.memcpyAsync(device, host, first);
    return { gpu, first, second, host, device, spare };
  }

  it('refuses to read on one stream what another is filling, however long ago that was queued', async () => {
    const { gpu, second, device, spare } = upload();
    await gpu.host.sleep(1e6);
    expect(() => gpu.memcpyAsync(spare, device, second)).toThrow(RaceError);
  });

  it('refuses to let the CPU overwrite or free a source that is still being read', () => {
    const { gpu, host } = upload();
    expect(() => gpu.host.fill(host, 0)).toThrow(
      /The CPU writes a pinned buffer that a copy on stream 1 may still be reading/,
    );
    expect(() => gpu.free(host)).toThrow(RaceError);
  });

  it('does not count an event that was recorded before the work', () => {
    const { gpu, first, second, device, spare } = upload();
    const early = gpu.eventCreate(0);
    gpu.eventRecord(early, first);
    gpu.memsetAsync(spare, 1, first);
    gpu.streamWaitEvent(second, early);
    expect(() => gpu.memcpyAsync(device, spare, second)).toThrow(RaceError);
  });

  it('allows two readers, and two writers of different halves', async () => {
    const { gpu, first, second, host, spare } = upload();
    const half = (memory, index) => subrange(memory, (index * MiB) / 2, MiB / 2);
    gpu.memcpyAsync(half(spare, 0), half(host, 0), first);
    gpu.memcpyAsync(half(spare, 1), half(host, 1), second);
    await gpu.streamSynchronize(second);
    await gpu.streamSynchronize(first);
    gpu.memcpyAsync(host, spare, first);
    await gpu.streamSynchronize(first);
    expect(gpu.host.checkPattern(host, patternOf(1)).wrongWords).toBe(0);
  });

  it('gives up at once on a wait that can never end', async () => {
    const { gpu, first } = upload({ ...rig, faults: [{ at: 'switch0', effect: 'stall' }] });
    await expect(gpu.streamSynchronize(first)).rejects.toThrow(Hung);
    expect(gpu.host.now()).toBeLessThan(100);
  });
});

it('repeats exactly for one seed, and differs a little for another', async () => {
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => simulate('host-copy', rig, {}, seed)),
  );
  expect(again).toEqual(first);
  expect(other.facts.pinnedUpload.value).not.toBe(first.facts.pinnedUpload.value);
  expect(other.facts.pinnedUpload.value).toBeCloseTo(first.facts.pinnedUpload.value, 0);
});

it('knows nothing of a machine’s names', async () => {
  const renamed = {
    ...rig,
    name: 'Other',
    gpus: rig.gpus.map((gpu) => ({ ...gpu, card: { ...gpu.card, name: 'Other' } })),
  };
  expect((await simulate('host-copy', renamed)).measurements).toEqual(
    (await simulate('host-copy', rig)).measurements,
  );
});
