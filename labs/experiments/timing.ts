// A kernel waits for a known time, and then writes a word. It is timed by the CPU's clock with and without a wait for
// the stream, between two events, and between two events behind a gate: a kernel that holds the stream until all the
// calls are queued.
import { at, range } from '../basics/lists';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { ONE_THREAD } from '../kernels/grids';
import { pauseThenWrite } from '../kernels/pause';
import { report, sampleUntilStable } from '../measure/sampling';
import { difference, ratio, type Reading } from '../result/readings';
import type { Span, Timeline } from '../result/result';
import { WORD } from '../runtime/memory';

const WARM_UP_LAUNCHES = 20;
/** A kernel shorter than this is launched many times behind one gate, so that the events' own cost disappears. */
const SHORT_KERNEL = { microseconds: 100, launches: 48 };
/** One time is called much longer than another above this ratio. */
const MUCH_LONGER = 1.5;

/** The GPU's clock cannot be read against the CPU's, so the kernel is drawn ending as the wait does. */
function timelinesOf(
  launchOnly?: Reading,
  launchAndWait?: Reading,
  kernel?: Reading,
): Timeline[] | undefined {
  if (!launchOnly || !launchAndWait || !kernel) return undefined;
  const launched = launchOnly.value;
  const end = Math.max(launched, launchAndWait.value);
  const spans: Span[] = [
    { lane: 'CPU', label: 'launch', kind: 'call', start: 0, end: launched },
    { lane: 'CPU', label: 'wait for the stream', kind: 'wait', start: launched, end },
    { lane: 'GPU', label: 'kernel', kind: 'kernel', start: Math.max(0, end - kernel.value), end },
  ];
  return [{ title: 'One launch and wait, drawn from the medians', spans }];
}

function outcomeOf(overstatement = 0, understatement = 0) {
  if (overstatement > MUCH_LONGER) return 'overhead-dominates';
  if (understatement > MUCH_LONGER) return 'call-returns-early';
  return 'call-waits';
}

export default defineExperiment({
  id: 'timing',
  version: 1,
  title: 'Time one kernel five ways',
  summary: 'Runs a kernel of known length, and compares what different stopwatches say about it.',
  params: {
    gpu: param.gpu(),
    duration: param.integer('Kernel length', { min: 0, max: 20_000, initial: 2000, unit: 'us' }),
  },
  needs: {},
  facts: {
    duration: fact('us', 'How long the kernel was told to run'),
    firstLaunch: fact('us', 'The very first launch and wait, by the CPU clock'),
    launchOnly: fact('us', 'The launch call alone, by the CPU clock'),
    launchAndWait: fact('us', 'Launch and wait, by the CPU clock'),
    betweenEvents: fact('us', 'Between two events, by the GPU clock'),
    gated: fact('us', 'Each of several kernels queued behind a gate, by the GPU clock'),
    understatement: fact('x', 'The gated time over the time of the launch call'),
    overstatement: fact('x', 'Launch and wait over the gated time'),
    overhead: fact('us', 'Launch and wait, less the gated time'),
    warmUp: fact('us', 'What the first launch cost beyond a later one'),
  },
  outcomes: {
    'call-returns-early': 'The launch returned long before the kernel had finished.',
    'overhead-dominates': 'Launching and waiting took much longer than the kernel itself.',
    'call-waits': 'The launch took about as long as the kernel, so something is making it wait.',
  },

  async measure(lab, { gpu, duration }) {
    const { runtime, timer, verifier } = lab;
    const { host } = runtime;
    lab.step('Set up');
    const stream = runtime.streamCreate(gpu);
    const answer = lab.allocate('answer', 'device', WORD, gpu);
    const pattern = verifier.newPattern();
    const args = { nanoseconds: duration * 1000, answer, word: pattern.first };
    const launch = () => runtime.launchKernel(pauseThenWrite, ONE_THREAD, args, stream);

    async function launchOnly() {
      const start = host.now();
      launch();
      const end = host.now();
      await runtime.streamSynchronize(stream);
      return [end - start];
    }

    async function launchAndWait() {
      const start = host.now();
      launch();
      await runtime.streamSynchronize(stream);
      return [host.now() - start];
    }

    const betweenEvents = () => timer.ungated([{ stream, enqueue: launch }]);

    async function gated() {
      const launches = duration < SHORT_KERNEL.microseconds ? SHORT_KERNEL.launches : 1;
      const times = await timer.gated([{ stream, enqueue: () => range(launches).forEach(launch) }]);
      return times.map((time) => time / launches);
    }

    /** Reporting a sample cools the CPU's caches, and the lab's own code would then count as the driver's. */
    async function warmUpCpu() {
      const idle = { nanoseconds: 0, answer, word: 0 };
      for (let call = 0; call < WARM_UP_LAUNCHES; call++) {
        runtime.launchKernel(pauseThenWrite, ONE_THREAD, idle, stream);
        await runtime.streamSynchronize(stream);
      }
    }

    async function measureBy(name: string, title: string, takeSample: () => Promise<number[]>) {
      lab.step(title);
      const subject = { name, title, labels: { gpu }, unit: 'us', unmodelled: name !== 'gated' };
      await verifier.poison(answer, stream);
      let samples = await takeSample();
      // There can be only one first launch. For the other methods, that sample was a warm-up.
      if (name !== 'first-launch') {
        const series = await sampleUntilStable(lab, [subject], () => warmUpCpu().then(takeSample));
        samples = at(series, 0);
      }
      report(lab, subject, samples, await verifier.check(answer, pattern, stream));
    }

    await measureBy('first-launch', 'CPU clock, first launch and wait', launchAndWait);
    await measureBy('launch-only', 'CPU clock, launch only', launchOnly);
    await measureBy('launch-and-wait', 'CPU clock, launch and wait', launchAndWait);
    await measureBy('between-events', 'GPU events', betweenEvents);
    await measureBy('gated', 'GPU events, behind a gate', gated);
  },

  conclude(readings, { duration }) {
    const firstLaunch = readings.find('first-launch');
    const launchOnly = readings.find('launch-only');
    const launchAndWait = readings.find('launch-and-wait');
    const betweenEvents = readings.find('between-events');
    const gated = readings.find('gated');
    const understatement = ratio(gated, launchOnly);
    const overstatement = ratio(launchAndWait, gated);
    return {
      facts: {
        duration,
        firstLaunch,
        launchOnly,
        launchAndWait,
        betweenEvents,
        gated,
        understatement,
        overstatement,
        overhead: difference(launchAndWait, gated),
        warmUp: difference(firstLaunch, launchAndWait),
      },
      outcome: outcomeOf(overstatement, understatement),
      timelines: timelinesOf(launchOnly, launchAndWait, gated),
    };
  },
});
