import { EXPERIMENTS } from '../../labs/experiments';
import { describeGpus } from '../../labs/machine/describe';
import { Library } from '../content/library';
import type { Hardware } from '../executors/choose-hardware';
import { print, printJson, printTable } from './output';
import { checkDestination, lessonsNamed, liveRuns, RecordingBuilder } from './recording';
import { withRunner } from './with-runner';

export interface RecordOptions {
  allowIommuP2p?: boolean;
  name?: string;
  content?: string;
  lesson?: string[];
}

/** The lessons' runs, with the settings that they suggest; and unless some lessons are named, every experiment at its defaults too. */
export async function record(
  file: string,
  options: RecordOptions,
  hardware: Hardware,
  json: boolean,
): Promise<void> {
  checkDestination(file);
  const requests = [
    ...lessonsNamed(new Library(options.content), options.lesson)
      .flatMap(liveRuns)
      .flatMap(({ experiment, params, suggested = [] }) =>
        [params, ...suggested].map((each) => ({ experiment, params: each })),
      ),
    ...(options.lesson ? [] : EXPERIMENTS.map(({ id }) => ({ experiment: id, params: {} }))),
  ];
  const { machine, missing } = await hardware.survey();
  if (!machine) throw new Error(`There is nothing to record. ${missing.problem} ${missing.remedy}`);
  const takes = await withRunner(hardware, async (runner) => {
    const made = new RecordingBuilder(runner, machine, { ...options, quiet: json });
    for (const request of requests) await made.of(request);
    return made;
  });

  const name = options.name ?? describeGpus(machine);
  const saved = takes.save(file, name);
  const runs = takes.all.map(({ experiment, status, outcome, reason }) => ({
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
