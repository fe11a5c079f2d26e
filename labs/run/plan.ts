// The planner: it checks a request against its machine, and decides where the result is to come from.
import { InputError, unknownName } from '../basics/errors';
import { at, unique } from '../basics/lists';
import { anyExperiment } from '../browser/experiments';
import type { Experiment } from '../definition/experiment';
import { resolveGpus } from '../definition/gpu-params';
import { parseParams } from '../definition/params';
import { withChanges } from '../machine/changes';
import { unmetNeed } from '../machine/needs';
import { peerRisk } from '../machine/peer-risk';
import type { Machine } from '../machine/schema';
import type { Result } from '../result/result';
import type { RunHeader } from './assemble';
import { hardwareOf, type Executors } from './executor';
import { recordedResult } from './recording';
import type { ExperimentRequest } from './request';
import { LOCAL, type KnownMachine, type Survey, type Target } from './target';

/** A request that has been checked, and is ready to run. */
export interface PlannedRun extends RunHeader {
  experiment: Experiment;
  /** As it was asked, for a cluster's node to plan afresh. */
  request: ExperimentRequest;
  recorded?: Result;
  shownAs?: Machine;
  /** Why it cannot run on that machine. */
  obstacle?: string;
  /** What the learner has yet to agree to. Until this is cleared, it does not run. */
  risk?: string;
}

/** Throws `InputError` for a request that is wrong in itself. */
export async function planRun(
  request: ExperimentRequest,
  target: Target,
  executors: Executors,
): Promise<PlannedRun> {
  const experiment = cudaExperiment(request.experiment);
  if (target !== LOCAL) return planOnKnownMachine(request, experiment, target);
  return planOnHardware(request, experiment, await hardwareOf(executors).survey());
}

function cudaExperiment(id: string): Experiment {
  const experiment = anyExperiment(id);
  if ('browser' in experiment)
    throw new InputError('browser-only', `${id} runs on a browser's own GPU. Run it from the Bench page.`);
  return experiment;
}

function planOnKnownMachine(
  request: ExperimentRequest,
  experiment: Experiment,
  { id, machine, recording, shownAs }: KnownMachine,
): PlannedRun {
  const checked = checkAgainst(machine, request, experiment);
  const recorded =
    recording && !checked.changes ? recordedResult(recording, experiment, checked.params) : undefined;
  return { ...checked, machineId: id, source: recorded ? 'recorded' : 'simulated', recorded, shownAs };
}

function planOnHardware(
  request: ExperimentRequest,
  experiment: Experiment,
  { machine, missing }: Survey,
): PlannedRun {
  const origin = { machineId: LOCAL, source: 'measured' } as const;
  if (!machine) {
    if (request.changes?.length) throw unknownName('change', at(request.changes, 0), []);
    const params = parseParams(experiment.params, request.params);
    return { ...origin, request, experiment, params, obstacle: `${missing.problem} ${missing.remedy}` };
  }

  const checked = checkAgainst(machine, request, experiment);
  if (checked.obstacle || request.allowIommuPeers) return { ...origin, ...checked };
  const peers = experiment.peersUsed?.(checked.params, checked.machine) ?? [];
  return { ...origin, ...checked, risk: peerRisk(checked.machine, peers) };
}

/** Makes the changes, fills in the parameters, and finds whether the machine meets the experiment's needs. */
function checkAgainst(unchanged: Machine, request: ExperimentRequest, experiment: Experiment) {
  const changes = request.changes?.length ? unique(request.changes) : undefined;
  const machine = withChanges(unchanged, changes);
  const given = parseParams(experiment.params, { ...machine.defaults?.[experiment.id], ...request.params });
  const obstacle = unmetNeed(experiment.needs, machine);
  const params = obstacle ? given : resolveGpus(experiment.params, given, machine.gpus.length);
  return { request, experiment, params, machine, changes, obstacle };
}
