// Turns what a run reported into its Result.
import { at } from '../basics/lists';
import type { BrowserExperiment, Conclusion, Experiment } from '../definition/experiment';
import { finishedRunFindings } from '../diagnosis/finished-run';
import { commonFindings } from '../diagnosis/run-findings';
import type { Machine } from '../machine/schema';
import { Topology } from '../machine/topology';
import type { Ending } from '../result/events';
import { Readings } from '../result/readings';
import type { Adapter, Measurement, Result, Source } from '../result/result';

export interface RunHeader {
  experiment: Experiment | BrowserExperiment;
  adapter?: Adapter;
  params: Record<string, unknown>;
  machineId: string;
  changes?: string[];
  /** Absent when the hardware could not even be described. */
  machine?: Machine;
  source: Source;
}

function factsOf(
  experiment: RunHeader['experiment'],
  conclusion: Conclusion<string, string>,
  measurements: Measurement[],
) {
  const [facts, unverified]: [Result['facts'], Result['facts']] = [{}, {}];
  for (const [name, { unit }] of Object.entries(experiment.facts)) {
    const given = conclusion.facts[name];
    if (typeof given === 'number' && Number.isFinite(given)) facts[name] = { value: given, unit };
    if (typeof given !== 'object') continue;
    const { value, apparent } = given;
    const measurement = measurements.indexOf(given);
    if (value !== null) facts[name] = { value, unit, measurement };
    else if (apparent !== undefined) unverified[name] = { value: apparent, unit, measurement };
  }
  return Object.keys(unverified).length > 0 ? { facts, unverified } : { facts };
}

export function assemble(header: RunHeader, ending: Ending, measurements: Measurement[] = []): Result {
  const { experiment, params, machine, machineId, changes, source, adapter } = header;
  const { notebook = { steps: [] } } = ending;
  const corrupt = ending.status === 'ok' && measurements.some(({ value }) => value === null);
  const findings = commonFindings(ending, measurements);
  const result: Result = {
    version: 1,
    experiment: experiment.id,
    experimentVersion: experiment.version,
    machine: machineId,
    machineName: adapter?.name ?? machine?.name ?? 'This computer',
    changes,
    adapter,
    params,
    source,
    status: corrupt ? 'corrupt' : ending.status,
    reason: corrupt ? at(findings, 0).message : ending.reason,
    facts: {},
    measurements,
    findings,
    ...notebook,
  };
  if (ending.status !== 'ok') return result;

  const readings = new Readings(measurements, notebook);
  const conclusion =
    'browser' in experiment
      ? adapter && experiment.conclude(readings, adapter)
      : machine && experiment.conclude(readings, params, new Topology(machine));
  if (!conclusion) return result;
  const { outcome, tables, curve, routes, timelines = notebook.timelines } = conclusion;
  const indices = (rows?: Measurement[]) => rows?.map((row) => measurements.indexOf(row));
  const facts = factsOf(experiment, conclusion, measurements);
  if (machine && !('browser' in experiment)) {
    const topology = new Topology(machine);
    findings.push(
      ...finishedRunFindings({
        experiment: experiment.id,
        params,
        readings,
        facts: facts.facts,
        outcome,
        curve,
        topology,
      }),
    );
  }
  return {
    ...result,
    ...facts,
    ...(corrupt ? {} : { outcome, summary: experiment.outcomes[outcome] }),
    tables,
    curve,
    routes,
    timelines,
    featured: indices(conclusion.featured),
    charted: indices(conclusion.charted),
  };
}
