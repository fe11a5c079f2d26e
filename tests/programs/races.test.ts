// The lab finds races with vector clocks. This finds them again by brute force: it lists every ordering that CUDA
// promises between two steps, closes the list under transitivity, and compares every pair.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compiled, simulate } from './in-process';
import { BUFFERS, PINNED, programs, sourceOf, STREAMS } from './random-programs';

const PROGRAMS_IN_A_FILE = 100;

function accessesOf(step) {
  const { kind, buffers, firsts, words } = step;
  if (kind === 'host') return [{ buffer: PINNED, first: step.first, words: 1, writes: step.writes }];
  if (kind === 'set') return [{ buffer: step.buffer, first: step.first, words, writes: true }];
  return buffers?.map((buffer, side) => ({ buffer, first: firsts[side], words, writes: side === 0 })) ?? [];
}

/** A copy in a default stream is also in the default stream of each GPU whose memory it uses. */
function streamsOf(step) {
  if (step.stream === undefined) return [];
  const gpus =
    STREAMS[step.stream].kind === 'default' ? (step.buffers ?? []).map((buffer) => BUFFERS[buffer]) : [];
  return STREAMS.filter(
    ({ gpu, kind }, index) => index === step.stream || (kind === 'default' && gpus.includes(gpu)),
  );
}

function takeTurns(a, b) {
  const kinds = [a.kind, b.kind].sort().join();
  return a === b || (a.gpu === b.gpu && kinds === 'blocking,default');
}

function holdsUpHost({ kind, buffers }) {
  return kind === 'host' || kind.startsWith('sync') || (kind === 'blocking copy' && buffers.includes(PINNED));
}

function racingPairs(steps) {
  const latestRecord = (index) =>
    steps.findLastIndex(
      (step, other) => other < index && step.kind === 'record' && step.event === steps[index].event,
    );
  // A wait for an event that was never recorded does nothing at all.
  const queues = steps.map((step, index) =>
    step.kind === 'wait' && latestRecord(index) < 0 ? [] : streamsOf(step),
  );

  const before = steps.map((a, i) =>
    steps.map((b, j) => {
      if (i >= j) return false;
      if (holdsUpHost(a)) return true;
      if (b.kind === 'sync device')
        return a.stream !== undefined && queues[i].some(({ gpu }) => gpu === b.gpu);
      if ((b.kind === 'wait' || b.kind === 'sync event') && latestRecord(j) === i) return true;
      return queues[i].some((first) => queues[j].some((second) => takeTurns(first, second)));
    }),
  );
  for (const via of steps.keys()) {
    for (const i of steps.keys()) {
      for (const j of steps.keys()) before[i][j] ||= before[i][via] && before[via][j];
    }
  }

  const collide = (a, b) =>
    a.buffer === b.buffer &&
    (a.writes || b.writes) &&
    a.first < b.first + b.words &&
    b.first < a.first + a.words;
  return steps.flatMap((later, j) =>
    steps.slice(0, j).flatMap((earlier, i) => {
      const conflict = accessesOf(earlier).some((a) => accessesOf(later).some((b) => collide(a, b)));
      return conflict && !before[i][j] ? [{ earlier: i, later: j, byHost: later.kind === 'host' }] : [];
    }),
  );
}

it.each([1, 2, 3, 4])(
  'agrees with brute force on every pair of lines, from seed %i',
  { timeout: 180_000 },
  async (seed) => {
    const samples = fc.sample(programs, { seed, numRuns: PROGRAMS_IN_A_FILE });
    const { text, firstLines, lines } = sourceOf(samples);
    const program = await compiled(text);
    let racy = 0;
    samples.forEach((steps, index) => {
      const first = firstLines[index];
      const listing = lines
        .slice(first - 1, first - 1 + steps.length)
        .map((line, step) => `${step}: ${line}`)
        .join('\n');
      const { diagnostics, exitCode } = simulate(program, { args: [index] });
      const found = diagnostics.map(
        ({ code, line, otherLine }) => `${code} ${otherLine - first} ${line - first}`,
      );
      const pairs = racingPairs(steps);
      const named = (list) => list.map(({ earlier, later }) => `race ${earlier} ${later}`);

      expect([exitCode, found.length > 0], listing).toEqual([0, pairs.length > 0]);
      expect(named(pairs), listing).toEqual(expect.arrayContaining(found));
      expect(found, listing).toEqual(expect.arrayContaining(named(pairs.filter(({ byHost }) => !byHost))));
      if (pairs.length > 0) racy++;
    });
    // Both verdicts must be common, or agreeing would prove little.
    expect(racy).toBeGreaterThan(PROGRAMS_IN_A_FILE / 5);
    expect(racy).toBeLessThan((4 * PROGRAMS_IN_A_FILE) / 5);
  },
);
