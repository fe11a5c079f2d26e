// Particular settings, off the course's marked path, at which a result is easily misread.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { explainTrouble } from '../../labs/diagnosis/trouble';
import overlap from '../../labs/experiments/overlap';
import { machineSchema } from '../../labs/machine/validation';
import { assemble } from '../../labs/run/assemble';
import { conductRun } from '../../labs/run/conduct';
import { planRun } from '../../labs/run/plan';
import { recordingSchema } from '../../labs/run/recording';
import { untruthsOf } from '../support/claims';
import { builtIn, near, simulate, valuesOf } from '../support/machines';

const rig = builtIn('teaching-rig');
const desktop = builtIn('single-gpu-desktop');
const withFault = (machine, fault) => ({ ...machine, faults: [fault] });

/** GPUs under one switch, each on a link of so many lanes. */
function underOneSwitch(generation, uplinkWidth, widths, card = {}) {
  return machineSchema.parse({
    version: 1,
    name: 'One switch',
    nodes: [{ socket: 0 }],
    bridges: [{ id: 'bridge0', node: 0 }],
    switches: [{ id: 'switch0', parent: 'bridge0', link: { generation, width: uplinkWidth } }],
    gpus: widths.map((width) => ({
      parent: 'switch0',
      link: { generation, width },
      card: { name: 'A GPU', multiprocessors: 20, memory: '16GiB', memoryBandwidth: 500, ...card },
    })),
  });
}

describe('copies that run together', () => {
  it('have a sum that is the sum of their bars, beside the total of equal copies', async () => {
    const result = await simulate('shared-uplink', rig, { gpus: [2, 3] });
    expect(valuesOf(result)).toMatchObject({ sumTogether: near(33, 0.02), total: near(13.2, 0.02) });
    const titleOf = (fact) => result.measurements[result.facts[fact].measurement].title;
    expect(titleOf('sumTogether')).toBe('Sum of all, while all ran');
    expect(titleOf('total')).toBe('Equal copies, until the last was done');
  });

  it('are not credited with the time after a quicker one has ended', async () => {
    // An x8 uplink carries 13.2 GB/s. The x4 and x16 GPUs halve what the x1 GPU leaves, for as long as it runs.
    const result = await simulate('shared-uplink', underOneSwitch(4, 8, [16, 4, 1]), { gpus: 'all' });
    const together = result.measurements.filter(({ labels }) => labels.company === 'together');
    expect(together.map(({ value }) => value)).toEqual([near(5.8, 0.03), near(5.8, 0.03), near(1.65, 0.03)]);
    expect(valuesOf(result).sumTogether).toEqual(near(13.2, 0.03));
  });

  it('add up to the rate of one, when a single copy engine makes them take turns', async () => {
    const result = await simulate('duplex', underOneSwitch(4, 16, [16], { copyEngines: 1 }));
    expect(result.outcome).toBe('take-turns');
    const { uploadTogether, downloadTogether, uploadAlone, sumTogether } = valuesOf(result);
    expect([uploadTogether + downloadTogether, sumTogether]).toEqual(Array(2).fill(near(uploadAlone, 0.01)));
  });
});

describe('a summary', () => {
  it('says that overlapping was slower, and by how much', async () => {
    const result = await simulate('overlap', rig, { size: '1MiB', chunks: 64, work: 1 });
    const [, times] = /^Overlapping was slower .* it took (.*)× as long\.$/.exec(result.summary);
    expect(Number(times)).toEqual(near(1 / valuesOf(result).gain, 0.01));
    expect(result.outcome).toBe('little-gain');
  });

  it('promises no more from overlapping than the time in turn allows', async () => {
    const { params, measurements, timelines } = await simulate('overlap', rig, { size: '1MiB' });
    // On hardware, the timeline's events make short stages look longer.
    const stretch = (span) => ({ ...span, start: span.start * 1.5, end: span.end * 1.5 });
    const notebook = {
      steps: [],
      timelines: timelines.map((one) => ({ ...one, spans: one.spans.map(stretch) })),
    };
    const header = { experiment: overlap, machine: rig, params, machineId: 'test', source: 'measured' };
    const facts = valuesOf(assemble(header, { status: 'ok', notebook }, measurements));
    expect(facts.bestGain).toBeCloseTo(facts.serialTime / facts.longestStage);
  });

  it('counts the pairs that copied directly when the first did not', async () => {
    const result = await simulate('peer-matrix', rig, { gpus: [0, 3, 4] });
    expect(valuesOf(result)).toMatchObject({ pairs: 3, directPairs: 1, stagedOnlyPairs: 2 });
    expect(result.summary).toBe(
      'The first pair has no peer access, so its copies went through the host. Of the 3 pairs, 1 copied directly.',
    );
  });

  it.each([
    [16, 'The sweep had too few sizes to show where the rate levels off.'],
    [4100, 'The rate was still climbing at the largest size.'],
  ])('does not see a sweep up to %i bytes level off', async (size, summary) => {
    const result = await simulate('host-copy', rig, { size, sweep: true, methods: 'pinned' });
    expect(result).toMatchObject({ outcome: 'still-rising', summary });
  });
});

describe('a replay', () => {
  const recording = recordingSchema.parse(JSON.parse(readFileSync('content/recordings/h200.json', 'utf8')));
  const h200 = { id: 'h200', source: 'recorded', machine: recording.machine, recording };
  const replay = async (experiment, params = {}) =>
    conductRun(await planRun({ experiment, params }, h200, {}), {});

  it('gains the facts and the summary of a curve that peaks', async () => {
    const result = await replay('training');
    expect(result).toMatchObject({
      source: 'recorded',
      outcome: 'bends',
      summary: 'The speed-up peaked at 3.08× on 4 slices, and fell to 1.91× on 8 slices.',
    });
    expect(valuesOf(result)).toMatchObject({
      bestSpeedup: near(3.08, 0.005),
      bestDevices: 4,
      lastShareOfBest: near(62, 0.005),
    });
  });

  it('gives integer work in GOPS, as a new run does', async () => {
    for (const result of [await replay('health'), await simulate('health', rig)]) {
      const { unit, measurement } = result.facts.arithmetic;
      expect([unit, result.measurements[measurement].unit]).toEqual(['GOPS', 'GOPS']);
    }
  });

  it('says that a sum which was never measured is worked out', async () => {
    const result = await replay('duplex');
    expect(result.summary).toMatch(/works out at 88\.1\sGB\/s or more\.$/);
    expect(result.measurements.at(-1)).toMatchObject({
      title: 'Equal copies, until both were done',
      value: 76.8342,
    });
  });

  it('keeps every recorded figure, and says nothing false of them', async () => {
    for (const recorded of recording.results) {
      const result = await replay(recorded.experiment, recorded.params);
      expect(result.measurements.map(({ samples }) => samples)).toEqual(
        recorded.measurements.map(({ samples }) => samples),
      );
      expect(valuesOf(result)).toMatchObject(valuesOf(recorded));
      if (result.experiment !== 'duplex') expect(untruthsOf(result, recording.machine)).toEqual([]);
    }
  });
});

describe('too much work', () => {
  it('is refused before it is queued, with the settings to lower', async () => {
    expect(await simulate('dense-fp64', desktop, { order: 16384, depth: 1024 })).toMatchObject({
      status: 'unsupported',
      reason: expect.stringMatching(
        /slice 0 of GPU 0 would need 16\.9\ss .* Lower "Rows and columns" \(order\) or "Panel width" \(depth\)\.$/,
      ),
      findings: [],
    });
  });

  it.each([
    ['nbody', builtIn('starter-box'), { bodies: 524_288, split: 'slices' }, /"Bodies" \(bodies\)/],
    ['shared-uplink', underOneSwitch(1, 1, [1, 1, 1]), { gpus: 'all', size: '1GiB' }, /"Size" \(size\)/],
    ['placement', underOneSwitch(1, 1, [1]), { size: '256MiB', passes: 50 }, /\(passes\)/],
  ])('is no hang when a wait of %s runs out', async (id, machine, params, setting) => {
    const { status, reason } = await simulate(id, machine, params);
    expect(status).toBe('unsupported');
    expect(reason).toMatch(/more work than it finished in the 10 s/);
    expect(reason).toMatch(setting);
  });

  it('does not hide a real hang, which names a slice by its place', async () => {
    const stalling = withFault(desktop, { effect: 'stall', path: 'engine' });
    expect(await simulate('task-farm', stalling)).toMatchObject({
      status: 'hung',
      reason: 'Work on slice 0 of GPU 0 had not finished after 10 s, so the lab stopped waiting.',
    });
  });

  it('shows no slice by its ordinal in the calls', async () => {
    const { steps } = await simulate('all-reduce', desktop, { size: '1MiB' });
    const calls = steps.flatMap((step) => step.calls.map(({ text }) => text));
    expect(calls.filter((text) => /(GPU|,) 10\d\b/.test(text))).toEqual([]);
  });
});

it.each([
  [
    'peer-verify',
    builtIn('dual-4090'),
    /only direct ones were wrong\. So suspect whatever handles a peer’s address/,
  ],
  ['peer-matrix', builtIn('dual-v100'), /a peer’s address/],
  ['training', builtIn('dual-4090'), /cannot tell where it went wrong/],
  [
    'host-copy',
    withFault(desktop, { effect: 'zero' }),
    /without peer access\. If this repeats, suspect the card’s seating/,
  ],
  ['peer-verify', withFault(rig, { effect: 'flip-bit', traffic: 'peer' }), /not to a wrong address/],
])('advice on wrong data in %s follows the evidence (%#)', async (id, machine, advice) => {
  expect(explainTrouble(await simulate(id, machine))).toMatch(advice);
});
