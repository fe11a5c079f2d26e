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

/** Each edit, made to a simulated buffer and to a real array. */
const EDITS = {
  fill({ simulated, real, seed }) {
    simulated.fill(seed);
    real.fill(seed);
  },
  pattern({ simulated, real, seed }) {
    simulated.fillPattern(patternOf(seed));
    writePattern(real, patternOf(seed));
  },
  write({ simulated, real }) {
    real.fill(7).fill(9, real.length / 2);
    simulated.write(real);
  },
  copy({ simulated, real, simulatedSource, realSource }) {
    simulated.copyFrom(simulatedSource);
    real.set(realSource);
  },
  add({ simulated, real, simulatedSource, realSource }) {
    simulated.add(simulatedSource);
    real.set(real.map((word, index) => word + realSource[index]));
  },
  map({ simulated, real, seed }) {
    simulated.map(0xfedc_ba99, seed);
    real.set(real.map((word) => Math.imul(word, 0xfedc_ba99) + seed));
  },
};

it('holds the same words as a real array, after any fills, copies and sums', () => {
  const LENGTH = 64;
  const anyIndex = fc.nat(LENGTH - 1);
  const anyEdit = fc.record({
    kind: fc.constantFrom(...Object.keys(EDITS)),
    to: anyIndex,
    from: anyIndex,
    lastIndex: anyIndex,
    seed: fc.nat(3),
  });
  fc.assert(
    fc.property(fc.array(anyEdit, { maxLength: 12 }), (edits) => {
      const view = new View(new Contents(LENGTH), 0, LENGTH);
      const array = new Uint32Array(LENGTH);
      view.fill(0);
      for (const { kind, to, from, lastIndex, seed } of edits) {
        const length = Math.min(lastIndex + 1, LENGTH - to, LENGTH - from);
        const simulated = view.subrange(to, length);
        const real = array.subarray(to, to + length);
        const simulatedSource = view.subrange(from, length);
        const realSource = array.slice(from, from + length);
        EDITS[kind]({ simulated, real, simulatedSource, realSource, seed });
        expect(simulated.sum()).toBe(real.reduce((total, word) => (total + word) >>> 0, 0));
        expect(simulated.checkPattern(patternOf(seed)).firstWrong).toBe(
          comparePattern(real, patternOf(seed)).firstWrong,
        );
      }
      expect(view.read()).toEqual(array);
      expect(view.checkPattern(patternOf(1))).toEqual(comparePattern(array, patternOf(1)));
    }),
  );
});

describe('the race detector', () => {
  function upload(machine = rig) {
    const runtime = new Simulator(machine);
    const first = runtime.streamCreate(0);
    const second = runtime.streamCreate(0);
    const host = runtime.mallocHost(0, MiB);
    const device = runtime.malloc(0, MiB);
    const spare = runtime.malloc(0, MiB);
    runtime.host.fillPattern(host, patternOf(1));
    runtime.memcpyAsync(device, host, first);
    return { runtime, first, second, host, device, spare };
  }

  it('refuses to read on one stream what another is filling, however long ago that was queued', async () => {
    const { runtime, second, device, spare } = upload();
    await runtime.host.sleep(1e6);
    expect(() => runtime.memcpyAsync(spare, device, second)).toThrow(RaceError);
  });

  it('refuses to let the CPU overwrite or free a source that is still being read', () => {
    const { runtime, host } = upload();
    expect(() => runtime.host.fill(host, 0)).toThrow(
      /The CPU writes a pinned buffer that a copy on stream 1 may still be reading/,
    );
    expect(() => runtime.free(host)).toThrow(RaceError);
  });

  it('does not count an event that was recorded before the work', () => {
    const { runtime, first, second, device, spare } = upload();
    const early = runtime.eventCreate(0);
    runtime.eventRecord(early, first);
    runtime.memsetAsync(spare, 1, first);
    runtime.streamWaitEvent(second, early);
    expect(() => runtime.memcpyAsync(device, spare, second)).toThrow(RaceError);
  });

  it('allows two readers, and two writers of different halves', async () => {
    const { runtime, first, second, host, spare } = upload();
    const half = (memory, index) => subrange(memory, (index * MiB) / 2, MiB / 2);
    runtime.memcpyAsync(half(spare, 0), half(host, 0), first);
    runtime.memcpyAsync(half(spare, 1), half(host, 1), second);
    await runtime.streamSynchronize(second);
    await runtime.streamSynchronize(first);
    runtime.memcpyAsync(host, spare, first);
    await runtime.streamSynchronize(first);
    expect(runtime.host.checkPattern(host, patternOf(1)).wrongWords).toBe(0);
  });

  it('gives up at once on a wait that can never end', async () => {
    const { runtime, first } = upload({ ...rig, faults: [{ at: 'switch0', effect: 'stall' }] });
    await expect(runtime.streamSynchronize(first)).rejects.toThrow(Hung);
    expect(runtime.host.now()).toBeLessThan(100);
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
