import { describe, expect, it } from 'vitest';
import { parseParams } from '../../labs/definition/params';
import { findExperiment } from '../../labs/experiments';
import { churnAsOneStep, MULTIPLIER } from '../../labs/kernels/churn';
import { splitEvenly } from '../../labs/measure/split';
import { fitSerialShare, lawOf } from '../../labs/result/scaling-laws';
import { measurePhase } from '../../labs/run/measure-phase';
import { Simulator } from '../../labs/simulator/simulator';
import { parseMachineFile } from '../../server/files/machine-file';
import { builtIn, codesOf, near, serverText, simulate, valuesOf } from '../support/machines';

const desktop = builtIn('single-gpu-desktop');
const server = builtIn('dual-socket-8-gpu');
const WORKLOADS = ['reduction', 'nbody', 'conjugate-gradient', 'training', 'dense-fp64'];

describe('a job that is limited by its calls', () => {
  it('has its time split by the untraced run, says that tracing slowed it, and is not called bus-bound', async () => {
    const result = await simulate('nbody', builtIn('teaching-rig'), { bodies: 16_384 });
    const { lastTime, computeShare, transferShare } = valuesOf(result);
    const [{ title, spans }] = result.timelines;
    const computing = spans.reduce(
      (all, { kind, start, end }) => all + (kind === 'kernel' ? end - start : 0),
      0,
    );
    expect(computeShare).toBeCloseTo((100 * computing) / (7 * lastTime));
    expect(title).toMatch(/^7 GPUs, slowed by tracing/);
    expect(transferShare).toBeGreaterThan(20);
    expect(codesOf(result)).toEqual([]);
  });
});

describe('the published cases', () => {
  it('quad-gtx-295 is held back by its bus, until the results are reduced on the GPUs', async () => {
    const before = await simulate('task-farm', builtIn('quad-gtx-295'));
    expect(valuesOf(before).speedup4).toSatisfy((speedup) => speedup >= 2.5 && speedup <= 3);
    expect(valuesOf(before).speedup8).toSatisfy((speedup) => speedup >= 4 && speedup <= 4.5);
    const after = await simulate('task-farm', builtIn('quad-gtx-295'), { reduceOn: 'gpu' });
    expect(after.curve.points.map(({ speedup }) => speedup)).toEqual(
      [1, 1.98, 3.86, 5.3, 6.65].map((figure) => near(figure)),
    );
    expect([codesOf(before), codesOf(after)]).toEqual([['bus-bound'], []]);
  });

  it('dual-6000-ada computes at a stuck clock, until the motherboard is replaced', async () => {
    const stuck = await simulate('dense-fp64', builtIn('dual-6000-ada'));
    expect(valuesOf(stuck).gflops).toEqual(near(567));
    for (const reading of stuck.sensors)
      expect(reading).toMatchObject({ clock: 626, power: near(67.5, 0.04) });
    expect(stuck.findings[0]).toMatchObject({ code: 'clock-throttled', severity: 'fault' });
    const healthy = await simulate('dense-fp64', builtIn('dual-6000-ada', 'new-motherboard'));
    expect([valuesOf(healthy).gflops, healthy.findings]).toEqual([near(2567), []]);
    expect(valuesOf(await simulate('peer-matrix', builtIn('dual-6000-ada'))).directBothWays).toEqual(
      near(51.1),
    );
  });

  it('dual-4090 passes, hangs and diverges from its one fault, and passes all with the new driver', async () => {
    const statuses = (machine) =>
      Promise.all(WORKLOADS.map(async (id) => (await simulate(id, machine)).status));
    expect(builtIn('dual-4090').faults).toHaveLength(1);
    expect(await statuses(builtIn('dual-4090'))).toEqual(['ok', 'corrupt', 'hung', 'corrupt', 'corrupt']);
    expect(await statuses(builtIn('dual-4090', 'new-driver'))).toEqual(Array(5).fill('ok'));
  });
});

describe('workloads', () => {
  const sixteen = parseMachineFile('big', serverText(16), 'big').machine;

  it.each(WORKLOADS)('%s passes its checks on 3 and 16 GPUs, and on 5 slices', async (id) => {
    for (const [machine, devices] of [
      [sixteen, '3,16'],
      [desktop, '5'],
    ]) {
      const { status, reason, curve } = await simulate(id, machine, { devices });
      expect([status, reason, curve.points.map((point) => point.devices).join()]).toEqual([
        'ok',
        undefined,
        `1,${devices}`,
      ]);
    }
  });

  // Only transfers of 64 KiB or more are hit, so the small pass is clean and the check on the GPUs must find it.
  it.each(['nbody', 'training', 'dense-fp64'])(
    '%s finds one flipped bit in its large pass, and reports no speed',
    async (id) => {
      const faults = [{ effect: 'flip-bit', traffic: 'peer' }];
      const { status, facts, measurements } = await simulate(id, { ...server, faults }, { devices: '2' });
      expect([status, facts.speedup, facts.gflops]).toEqual(['corrupt', undefined, undefined]);
      expect(measurements.at(-1)).toMatchObject({ value: null, apparent: expect.any(Number) });
    },
  );

  it('says so where there is one GPU and no slices', async () => {
    const old = { ...desktop, system: { driver: '535.104' } };
    expect(await simulate('reduction', old)).toMatchObject({
      status: 'unsupported',
      reason: expect.stringMatching(/slices/),
    });
  });

  it('keeps every launch short, on the slowest of devices', async () => {
    for (const id of ['task-farm', 'nbody', 'dense-fp64', 'training']) {
      const { timelines } = await simulate(id, desktop, { devices: '1' });
      expect(Math.max(...timelines[0].spans.map(({ start, end }) => end - start))).toBeLessThan(50_000);
    }
  });
});

describe('removing a wait between devices', () => {
  /** Runs on three devices without the nth wait, and tells how many waits there were and whether it went wrong. */
  async function without(id, machine, params, skipped) {
    const experiment = findExperiment(id);
    const runtime = new Simulator(machine);
    const wait = runtime.streamWaitEvent.bind(runtime);
    const launch = runtime.launchKernel.bind(runtime);
    let waits = 0;
    let wrong = false;
    function keepsThisWait() {
      const index = waits;
      waits++;
      return index !== skipped;
    }
    runtime.streamWaitEvent = (...args) => {
      if (keepsThisWait()) wait(...args);
    };
    runtime.launchKernel = (kernel, ...rest) => {
      if (kernel.name !== 'awaitFlags' || keepsThisWait()) launch(kernel, ...rest);
    };
    // The small pass is enough.
    const emit = (event) => {
      if (event.type === 'measurement' && event.measurement.value === null) wrong = true;
      if (event.type === 'step' && event.title === '3 GPUs') throw new Error('enough');
    };
    const { reason } = await measurePhase(
      experiment,
      { machine, params: parseParams(experiment.params, params) },
      runtime,
      emit,
    );
    return { waits, caught: wrong || reason !== 'enough' };
  }

  const peerless = { ...server, peers: { groups: [] } };
  const cases = WORKLOADS.slice(1).flatMap((id) => [
    [id, 'peers', server],
    [id, 'no peers', peerless],
  ]);
  const params = { devices: '3' };

  it.each(cases)('fails %s with %s', async (id, _, machine) => {
    const whole = await without(id, machine, params);
    expect([whole.caught, whole.waits > 0]).toEqual([false, true]);
    const missed = [];
    for (let wait = 0; wait < Math.min(whole.waits, 24); wait++) {
      if (!(await without(id, machine, params, wait)).caught) missed.push(wait);
    }
    expect(missed).toEqual([]);
  });
});

it('fits back the serial share that made a curve', () => {
  for (const weak of [false, true]) {
    const points = [1, 2, 4, 8].map((devices) => ({ devices, speedup: lawOf(weak, 0.1, devices) }));
    expect(fitSerialShare(points, weak)).toBeCloseTo(0.1, 10);
  }
  expect([lawOf(false, 0.1, 8), lawOf(true, 0.1, 8)]).toEqual([near(4.706, 0.001), near(7.3, 0.001)]);
});

it('jumps to the end of a chain of steps', () => {
  let value = 12_345;
  for (let step = 0; step < 1001; step++) value = (Math.imul(value, MULTIPLIER) + 1) | 0;
  const [times, plus] = churnAsOneStep(1001);
  expect((Math.imul(12_345, times) + plus) | 0).toBe(value);
});

it('shares out every item once, in whole granules', () => {
  expect(splitEvenly(103, 3, 4)).toEqual([
    { start: 0, count: 32 },
    { start: 32, count: 32 },
    { start: 64, count: 39 },
  ]);
});

it('overlaps three stages, and never beats the longest', async () => {
  const { gain, bestGain, overlappedTime, longestStage } = valuesOf(
    await simulate('overlap', builtIn('teaching-rig')),
  );
  expect([gain > 2, gain < bestGain, overlappedTime > longestStage]).toEqual([true, true, true]);
});
