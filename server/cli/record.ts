import { EXPERIMENTS } from '../../labs/experiments';
import { describeGpus } from '../../labs/machine/describe';
import { Library } from '../content/library';
import type { Hardware } from '../executors/choose-hardware';
import { lessonsNamed, liveRuns } from './lesson-runs';
import { print, printJson, printTable } from './output';
import { checkDestination, RecordingBuilder } from './recording-builder';
import { withRunner } from './with-runner';

export interface RecordOptions {
  allowIommuP2p?: boolean;
  name?: string;
  content?: string;
  lesson?: string[];
}

/** The lessons' runs, with the settings that they suggest; and unless some lessons are named, every experiment at its defaults too. */
function requestsFor({ content, lesson }: RecordOptions) {
  const runs = lessonsNamed(new Library(content), lesson).flatMap(liveRuns);
  const ofLessons = runs.flatMap(({ experiment, params, suggested = [] }) =>
    [params, ...suggested].map((each) => ({ experiment, params: each })),
  );
  const atDefaults = EXPERIMENTS.map(({ id }) => ({ experiment: id, params: {} }));
  return lesson ? ofLessons : [...ofLessons, ...atDefaults];
}

export async function record(
  file: string,
  options: RecordOptions,
  hardware: Hardware,
  json: boolean,
): Promise<void> {
  checkDestination(file);
  const requests = requestsFor(options);
  const { machine, missing } = await hardware.survey();
  if (!machine) throw new Error(`There is nothing to record. ${missing.problem} ${missing.remedy}`);
  const recording = await withRunner(hardware, async (runner) => {
    const builder = new RecordingBuilder(runner, machine, { ...options, quiet: json });
    for (const request of requests) await builder.resultOf(request);
    return builder;
  });

  const name = options.name ?? describeGpus(machine);
  const saved = recording.save(file, name);
  const runs = recording.allResults.map(({ experiment, status, outcome, reason }) => ({
    experiment,
    status,
    outcome,
    reason,
  }));
  if (json) return printJson({ file, runs });
  printTable(
    ['Experiment', 'Status', 'Outcome'],
    runs.map((run) => [run.experiment, run.status, run.outcome ?? run.reason ?? '']),
  );
  print(`Saved ${saved} results from ${name} to ${file}.`);
}
