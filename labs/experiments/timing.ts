import { range } from '../basics/lists';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { ONE_THREAD } from '../kernels/grids';
import { pauseThenWrite } from '../kernels/pause';
import { report, sampleUntilStable } from '../measure/sampling';
import { difference, ratio } from '../result/readings';
import type { Span } from '../result/result';
import { WORD } from '../runtime/memory';

const LIMBERING_LAUNCHES = 20;

/** The GPU's clock cannot be read against the CPU's, so the kernel is drawn ending as the wait does. */
function timeline(launch: number, wait: number, kernel: number): Span[] {
  const end = Math.max(launch, wait);
  return [
    { lane: 'CPU', label: 'launch', kind: 'call', start: 0, end: launch },
    { lane: 'CPU', label: 'wait for the stream', kind: 'wait', start: launch, end },
    { lane: 'GPU', label: 'kernel', kind: 'kernel', start: Math.max(0, end - kernel), end },
  ];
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
      const launches = duration < 100 ? 48 : 1;
      const times = await timer.gated([{ stream, enqueue: () => range(launches).forEach(launch) }]);
      return times.map((time) => time / launches);
    }

    /** Reporting a sample cools the CPU's caches, and the lab's own code would then count as the driver's. */
    async function limberUp() {
      const idle = { nanoseconds: 0, answer, word: 0 };
      for (let call = 0; call < LIMBERING_LAUNCHES; call++) {
        runtime.launchKernel(pauseThenWrite, ONE_THREAD, idle, stream);
        await runtime.streamSynchronize(stream);
      }
    }

    async function stopwatch(name: string, title: string, takeSample: () => Promise<number[]>, warm = true) {
      lab.step(title);
      const subject = { name, title, labels: { gpu }, unit: 'us', unmodelled: name !== 'gated' };
      await verifier.poison(answer, stream);
      const first = await takeSample();
      const [samples = first] = warm
        ? await sampleUntilStable(lab, [subject], () => limberUp().then(takeSample))
        : [];
      report(lab, subject, samples, await verifier.check(answer, pattern, stream));
    }

    await stopwatch('first-launch', 'CPU clock, first launch and wait', launchAndWait, false);
    await stopwatch('launch-only', 'CPU clock, launch only', launchOnly);
    await stopwatch('launch-and-wait', 'CPU clock, launch and wait', launchAndWait);
    await stopwatch('between-events', 'GPU events', betweenEvents);
    await stopwatch('gated', 'GPU events, behind a gate', gated);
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
      outcome:
        (overstatement ?? 0) > 1.5
          ? 'overhead-dominates'
          : (understatement ?? 0) > 1.5
            ? 'call-returns-early'
            : 'call-waits',
      timelines: launchOnly &&
        launchAndWait &&
        gated && [
          {
            title: 'One launch and wait, drawn from the medians',
            spans: timeline(launchOnly.value, launchAndWait.value, gated.value),
          },
        ],
    };
  },
});
