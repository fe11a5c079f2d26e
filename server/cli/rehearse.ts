import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { unknownName } from '../../labs/basics/errors';
import type { Lesson, RunBlock } from '../../labs/lesson/lesson';
import { describeGpus } from '../../labs/machine/describe';
import type { Machine } from '../../labs/machine/schema';
import type { Result } from '../../labs/result/result';
import type { KnownMachine } from '../../labs/run/target';
import { REHEARSAL_FILE } from '../basics/paths';
import { Library } from '../content/library';
import type { Hardware } from '../executors/choose-hardware';
import type { Runner } from '../executors/runner';
import { lessonsNamed, liveRuns } from './lesson-runs';
import { print, printJson } from './output';
import { checkDestination, RecordingBuilder } from './recording-builder';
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

interface Comparison {
  verdict: 'shows' | keyof typeof HEADINGS;
  note?: string;
}

/** How one of a lesson's runs will go in class. */
interface RehearsedRun extends Comparison {
  lesson: string;
  run: string;
  title: string;
  seconds: number;
}

function lessonsToRehearse(library: Library, options: RehearseOptions): Lesson[] {
  if (!options.plan) return lessonsNamed(library, options.lesson);
  const plan = library.plans.get(options.plan);
  if (!plan) throw unknownName('plan', options.plan, library.plans.keys());
  const planned = plan.steps.flatMap(({ lesson }) => lesson ?? []);
  return lessonsNamed(library, [...planned, ...(options.lesson ?? [])]);
}

/** Sets a run on this hardware beside the same run on the machine that the lesson was written for. */
async function compareWithFallback(
  result: Result,
  run: RunBlock,
  runner: Runner,
  library: Library,
): Promise<Comparison> {
  const { status, reason = '', outcome, summary, skipped } = result;
  if (status !== 'ok') return { verdict: status === 'unsupported' ? 'simulated' : 'trouble', note: reason };
  const fallback = library.machines.get(run.fallback) as KnownMachine;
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

function printRehearsal(runs: RehearsedRun[], machine: Machine, file: string): void {
  const shown = runs.filter(({ verdict }) => verdict === 'shows').length;
  print(`${shown} of ${runs.length} runs show their effect on ${describeGpus(machine)}.`);
  for (const [kind, heading] of Object.entries(HEADINGS)) {
    const lines = runs
      .filter(({ verdict }) => verdict === kind)
      .map(({ lesson, title, note }) => `  ${lesson}, "${title}"\n    ${note}`);
    if (lines.length > 0) print(`\n${heading}\n${lines.join('\n')}`);
  }
  if (machine.system.managedMemoryOff)
    print(
      '\nManaged memory was left out. Rehearse with --managed-memory, or serve with --no-managed-memory.',
    );
  print(`\nThe slowest run took ${Math.max(0, ...runs.map(({ seconds }) => seconds))} s.`);
  print(`The recording is in ${file}. If a GPU fails, switch the class to it from the dashboard.`);
}

export async function rehearse(options: RehearseOptions, hardware: Hardware, json: boolean): Promise<void> {
  const library = new Library(options.content);
  const runs = lessonsToRehearse(library, options).flatMap((lesson) =>
    liveRuns(lesson).map((block) => ({
      block,
      names: { lesson: lesson.id, run: block.id, title: block.title },
    })),
  );
  const file = join(options.data, REHEARSAL_FILE);
  mkdirSync(options.data, { recursive: true });
  checkDestination(file);

  const { machine, missing } = await hardware.survey();
  if (!machine) {
    const exercises = runs.map(({ names }): RehearsedRun => ({
      ...names,
      seconds: 0,
      verdict: 'simulated',
      note: missing.problem,
    }));
    if (json) return printJson({ recording: null, exercises });
    print(`${missing.problem} ${missing.remedy}`);
    print(`All ${runs.length} runs will be simulated, so there is nothing to record.`);
    return;
  }

  const exercises: RehearsedRun[] = [];
  await withRunner(hardware, async (runner) => {
    const recording = new RecordingBuilder(runner, machine, { ...options, quiet: json });
    for (const { block, names } of runs) {
      const start = performance.now();
      const result = await recording.resultOf(block);
      const seconds = Number(((performance.now() - start) / 1000).toFixed(1));
      const comparison = await compareWithFallback(result, block, runner, library);
      exercises.push({ ...names, seconds, ...comparison });
    }
    recording.addFrom(file);
    recording.save(file, `${describeGpus(machine)}, at rehearsal`);
  });
  if (json) printJson({ recording: file, exercises });
  else printRehearsal(exercises, machine, file);
}
