import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { unknownName } from '../../labs/basics/errors';
import type { RunBlock } from '../../labs/lesson/lesson';
import { describeGpus } from '../../labs/machine/describe';
import type { Result } from '../../labs/result/result';
import type { KnownMachine } from '../../labs/run/target';
import { REHEARSAL_FILE } from '../basics/paths';
import { Library } from '../content/library';
import type { Hardware } from '../executors/choose-hardware';
import type { Runner } from '../executors/runner';
import { print, printJson } from './output';
import { checkDestination, lessonsNamed, liveRuns, RecordingBuilder } from './recording';
import { withRunner } from './with-runner';

export interface RehearseOptions {
  data: string;
  content?: string;
  plan?: string;
  lesson?: string[];
  allowIommuP2p?: boolean;
}

const HEADINGS = {
  trouble: 'These went wrong. Run "lanelab doctor" before you teach:',
  simulated: 'These cannot run here, so students will see them simulated:',
  differs: 'These run, but do not show the effect that the lesson’s own machine shows:',
  partly: 'These run in part:',
};

/** Sets a run on this hardware beside the same run on the machine that the lesson was written for. */
async function judge(result: Result, run: RunBlock, runner: Runner, fallback: KnownMachine) {
  const { status, reason = '', outcome, summary, skipped } = result;
  if (status !== 'ok') return { verdict: status === 'unsupported' ? 'simulated' : 'trouble', note: reason };
  const intended = await runner.run(await runner.plan(run, fallback));
  if (intended.outcome !== outcome)
    return {
      verdict: 'differs',
      note: `Here: ${summary} On ${fallback.machine.name}: ${intended.summary ?? intended.reason}`,
    };
  return skipped?.[0]
    ? { verdict: 'partly', note: `${skipped.map(({ title }) => title).join('; ')}. ${skipped[0].reason}` }
    : { verdict: 'shows', note: summary };
}

export async function rehearse(options: RehearseOptions, hardware: Hardware, json: boolean): Promise<void> {
  const library = new Library(options.content);
  const plan = library.plans.get(options.plan ?? '');
  if (options.plan && !plan) throw unknownName('plan', options.plan, library.plans.keys());
  const planned = plan?.steps.flatMap(({ lesson }) => lesson ?? []);
  const lessons = lessonsNamed(library, planned ? [...planned, ...(options.lesson ?? [])] : options.lesson);
  const file = join(options.data, REHEARSAL_FILE);
  mkdirSync(options.data, { recursive: true });
  checkDestination(file);

  const { machine, missing } = await hardware.survey();
  const { exercises, takes } = await withRunner(hardware, async (runner) => {
    const takes = machine && new RecordingBuilder(runner, machine, { ...options, quiet: json });
    const exercises = [];
    for (const lesson of lessons) {
      for (const run of liveRuns(lesson)) {
        const start = performance.now();
        const result = await takes?.of(run);
        const seconds = Number(((performance.now() - start) / 1000).toFixed(1));
        const found = result
          ? await judge(result, run, runner, library.machines.get(run.fallback) as KnownMachine)
          : { verdict: 'simulated', note: missing?.problem };
        exercises.push({ lesson: lesson.id, run: run.id, title: run.title, seconds, ...found });
      }
    }
    return { exercises, takes };
  });
  takes?.addFrom(file);
  if (machine) takes?.save(file, `${describeGpus(machine)}, at rehearsal`);
  if (json) return printJson({ recording: takes ? file : null, exercises });
  if (!machine)
    return print(
      `${missing.problem} ${missing.remedy}\nAll ${exercises.length} runs will be simulated, so there is nothing to record.`,
    );

  const shown = exercises.filter(({ verdict }) => verdict === 'shows').length;
  print(`${shown} of ${exercises.length} runs show their effect on ${describeGpus(machine)}.`);
  for (const [kind, heading] of Object.entries(HEADINGS)) {
    const lines = exercises
      .filter(({ verdict }) => verdict === kind)
      .map(({ lesson, title, note }) => `  ${lesson}, "${title}"\n    ${note}`);
    if (lines.length > 0) print(`\n${heading}\n${lines.join('\n')}`);
  }
  if (machine.system.managedMemoryOff)
    print(
      '\nManaged memory was left out. Rehearse with --managed-memory, or serve with --no-managed-memory.',
    );
  print(`\nThe slowest run took ${Math.max(0, ...exercises.map(({ seconds }) => seconds))} s.`);
  print(`The recording is in ${file}. If a GPU fails, switch the class to it from the dashboard.`);
}
