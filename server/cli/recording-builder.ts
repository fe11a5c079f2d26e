// Making a recording, for `record` and `rehearse`.
import { accessSync, constants, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../../labs/basics/errors';
import { parseInput } from '../../labs/basics/schemas';
import { infoOf } from '../../labs/definition/experiment-info';
import { findExperiment } from '../../labs/experiments';
import type { RunBlock } from '../../labs/lesson/lesson';
import type { Machine } from '../../labs/machine/schema';
import type { Result } from '../../labs/result/result';
import { chooseMachine } from '../../labs/run/choose-machine';
import { paramsKey, recordingSchema } from '../../labs/run/recording';
import { LOCAL } from '../../labs/run/target';
import type { Runner } from '../executors/runner';
import { parseMachineFile } from '../files/machine-file';
import { readText } from '../files/read-text';
import { Consent } from './consent';
import { runWithProgress } from './with-runner';

/** Asked before any run, so that no time is wasted. Only an earlier recording is ever replaced. */
export function checkDestination(file: string): void {
  try {
    accessSync(dirname(file), constants.W_OK);
    if (existsSync(file) && !parseMachineFile(file, readText(file), file).recording)
      throw new Error('it is a machine');
  } catch (error) {
    const cause = existsSync(file) ? 'it exists, and is not a recording' : messageOf(error);
    throw new InputError('bad-file', `Cannot write ${file}: ${cause}.`);
  }
}

const toSixDigits = (_: string, value: unknown) =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(6)) : value;

const keyOf = (experiment: string, params: object) => `${experiment} ${paramsKey(params)}`;

/** Makes each distinct run once on this computer, and keeps the results. */
export class RecordingBuilder {
  private readonly results = new Map<string, Result>();
  private readonly consent: Consent;

  constructor(
    private readonly runner: Runner,
    private readonly machine: Machine,
    private readonly options: { allowIommuP2p?: boolean; quiet: boolean },
  ) {
    this.consent = new Consent(options.allowIommuP2p);
  }

  get allResults(): Result[] {
    return [...this.results.values()];
  }

  async resultOf({ experiment, params }: Pick<RunBlock, 'experiment' | 'params'>): Promise<Result> {
    const local = { id: LOCAL, source: 'measured', machine: this.machine } as const;
    const choice = chooseMachine({ experiment: infoOf(findExperiment(experiment)), params }, local);
    const run = await this.runner.plan({ experiment, params: choice.params }, LOCAL);
    const key = keyOf(experiment, run.params);
    const result =
      this.results.get(key) ??
      (await runWithProgress(this.runner, await this.consent.applyTo(run), this.options.quiet));
    if (result.status === 'cancelled') throw new Error('Cancelled. Nothing was written.');
    this.results.set(key, result);
    return result;
  }

  /** Takes over an earlier recording's other runs, if it was made on the same GPUs. */
  addFrom(file: string): void {
    const earlier = existsSync(file) ? parseMachineFile(file, readText(file), file).recording : undefined;
    const cards = ({ gpus }: Machine) => gpus.map(({ card }) => card.name).join();
    if (!earlier || cards(earlier.machine) !== cards(this.machine)) return;
    for (const result of earlier.results) {
      const key = keyOf(result.experiment, result.params);
      // A run that fails today is just what the earlier one is kept for.
      if (this.results.get(key)?.status !== 'ok') this.results.set(key, result);
    }
  }

  /** Gives the number of results saved. */
  save(file: string, name: string): number {
    const { machine } = this;
    // A failure's reason can quote the system, paths and names included, and is no use elsewhere.
    const kept = this.allResults.filter(({ status }) => status !== 'failed' && status !== 'unsupported');
    const recording = {
      version: 1,
      recordedOn: new Date().toISOString().slice(0, 10),
      machine: { ...machine, name, system: { ...machine.system, managedMemoryOff: undefined } },
      results: kept.map((result) => ({ ...result, source: 'recorded', machineName: name, ranOn: undefined })),
    };
    try {
      const checked = parseInput(recordingSchema, recording, 'bad-parameter');
      writeFileSync(`${file}.part`, `${JSON.stringify(checked, toSixDigits)}\n`);
      renameSync(`${file}.part`, file);
    } catch (error) {
      rmSync(`${file}.part`, { force: true });
      throw new Error(`Cannot write ${file}: ${messageOf(error)}. Any earlier recording is as it was.`, {
        cause: error,
      });
    }
    return kept.length;
  }
}
