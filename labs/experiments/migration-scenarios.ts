// Three ways to make managed pages move, for the experiment `migration`.
import { range } from '../basics/lists';
import { gigabytesPerSecond, MiB } from '../basics/units';
import { managedMode } from '../machine/abilities';
import type { Lab } from '../measure/lab';
import { allocateManaged, requireConcurrentManagedAccess } from '../measure/managed-memory';
import { measureAndVerify, stopwatch } from '../measure/sampling';
import { VerifiedBuffer } from '../measure/verified-buffer';
import { subrange } from '../runtime/memory';
import type { Stream } from '../runtime/runtime';

export const CURES = {
  'gpu-only': 'The GPU alone',
  none: 'Taking turns',
  prefetch: 'Taking turns, with prefetches',
  'read-mostly': 'Taking turns, advised as read-mostly',
  'stay-on-host': 'Taking turns, advised to stay on the host',
};
const TILES = 24;

/** Each sample starts with the pages on the host, so that their migration is inside the timer. */
export async function firstTouch(lab: Lab, stream: Stream, size: number) {
  const piece = new VerifiedBuffer(lab, allocateManaged(lab, 'managed', size, stream.device), stream);
  const rateOf = async (work: () => Promise<void>) => gigabytesPerSecond(size, await stopwatch(lab, work));
  const variant = (name: string, title: string, before: () => Promise<void>, timed: () => Promise<void>) =>
    lab.optionalStep(title, async () => {
      if (name === 'prefetched') requireConcurrentManagedAccess(lab, stream.device);
      const subject = { name, title, labels: {}, unit: 'GB/s', usesHost: name !== 'second-touch' };
      await measureAndVerify(
        lab,
        subject,
        () => before().then(() => rateOf(timed)),
        () => piece.check(),
      );
      if (name === 'second-touch') return;
      await before();
      await lab.recorder.followPages(`${title}, and a second touch`, piece.data, () =>
        timed().then(() => piece.updateOnGpu('Again')),
      );
    });

  const toCpu = () => piece.touchOnCpu();
  const toGpu = () => piece.updateOnGpu();
  const faults = managedMode(lab.machine, lab.gpuOf(stream.device)) === 'paging';
  await variant(
    'first-touch',
    faults ? 'First touch, by page faults' : 'First touch, with no page faults',
    toCpu,
    toGpu,
  );
  await variant('second-touch', 'Second touch', toGpu, toGpu);
  await variant('prefetched', 'First touch, after a prefetch', toCpu, () =>
    piece.prefetch(stream.device).then(toGpu),
  );
}

export async function takeTurns(lab: Lab, stream: Stream, size: number, writes: boolean) {
  const { runtime } = lab;
  for (const [cure, title] of Object.entries(CURES)) {
    await lab.optionalStep(title, async () => {
      if (cure !== 'none' && cure !== 'gpu-only') requireConcurrentManagedAccess(lab, stream.device);
      const piece = new VerifiedBuffer(lab, allocateManaged(lab, 'managed', size, stream.device), stream);
      if (cure === 'read-mostly') runtime.memAdvise(piece.data, 'read-mostly', stream.device);
      if (cure === 'stay-on-host') {
        runtime.memAdvise(piece.data, 'preferred-location', 'cpu');
        runtime.memAdvise(piece.data, 'accessed-by', stream.device);
      }
      async function round() {
        if (cure === 'prefetch') await piece.prefetch(stream.device);
        await (writes ? piece.updateOnGpu() : piece.readOnGpu());
        if (cure === 'prefetch') await piece.prefetch('cpu');
        if (cure !== 'gpu-only') await piece.touchOnCpu(writes);
      }
      if (cure !== 'gpu-only')
        await lab.recorder.followPages(`${title}, the first two rounds`, piece.data, () =>
          round().then(round),
        );
      const subject = { name: 'round', title, labels: { cure }, unit: 'us', usesHost: cure !== 'gpu-only' };
      await measureAndVerify(
        lab,
        subject,
        () => stopwatch(lab, round),
        () => piece.check(),
      );
      lab.release(piece.data);
    });
  }
}

/** It goes past the lab's allowance on purpose. Real GPUs refuse that much managed memory, so it is only ever simulated. */
export async function oversubscribe(lab: Lab, stream: Stream, percent: number) {
  const { runtime } = lab;
  requireConcurrentManagedAccess(lab, stream.device);
  for (const [name, share] of [
    ['oversubscribed', percent],
    ['fitting', 75],
  ] as const) {
    const title = `A buffer of ${share}% of the GPU's memory`;
    lab.step(title);
    const tile =
      Math.floor((runtime.memGetInfo(stream.device).free * share) / 100 / TILES / (2 * MiB)) * 2 * MiB;
    const data = runtime.mallocManaged(stream.device, TILES * tile);
    const tiles = range(TILES).map(
      (index) => new VerifiedBuffer(lab, subrange(data, index * tile, tile), stream),
    );
    async function sweep() {
      for (const piece of tiles) await piece.updateOnGpu('GPU sweep');
    }
    async function check() {
      for (const piece of tiles) if (await piece.check()) return piece.check();
      return undefined;
    }
    await lab.recorder.followPages(`${title}, the first two sweeps`, data, () => sweep().then(sweep));
    const takeSample = async () => gigabytesPerSecond(data.bytes, await stopwatch(lab, sweep));
    await measureAndVerify(
      lab,
      { name, title, labels: {}, unit: 'GB/s', usesHost: share > 100 },
      takeSample,
      check,
    );
    runtime.free(data);
  }
}
