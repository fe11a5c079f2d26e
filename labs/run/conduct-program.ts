// The conductor for a learner's own program: it is compiled, then simulated, and only then may it go to real GPUs.
import type { Machine } from '../machine/schema';
import type { CompiledProgram } from '../programs/definition/program';
import { isError } from '../result/program';
import type { Result } from '../result/result';
import { assembleProgram } from './assemble-program';
import { NEEDS_CONSENT } from './ending';
import { CANCELLED, withGpus, type RunHooks } from './executor';
import { riskOfPeers, type PlannedProgram } from './plan-program';
import type {
  LocalGpusForPrograms,
  ProgramCompiler,
  ProgramEnding,
  ProgramExecutors,
  ProgramJob,
} from './program-executors';

const notRunLive = (why: string) => `This was simulated, and did not go to the real GPUs. ${why}`;

const UNCHECKED =
  'The program is too large to simulate to its end, so the lab could not check all of it for races and stray accesses before it went to the real GPUs.';

/** Why a program that was bound for real GPUs must stay in the simulator, if it must. */
function reasonToStay(
  { request }: PlannedProgram,
  program: CompiledProgram,
  { outcome }: ProgramEnding,
): string | undefined {
  if (!outcome) return 'Its simulation did not end.';
  const simulatedOnly = program.simulatedOnly ?? outcome.simulatedOnly;
  if (simulatedOnly) return simulatedOnly;
  const errors = outcome.diagnostics.filter(isError);
  const onlyTooLarge = outcome.outgrewSimulation && errors.length === 1;
  if (onlyTooLarge && request.hardware !== 'owner')
    return 'Only the computer’s owner may send a program that is too large to simulate.';
  if (errors.length > 0 && !onlyTooLarge)
    return 'A program goes there only once its simulation shows no error.';
  return outcome.kernelFaulted ? 'One of its kernels ended with an error in the simulation.' : undefined;
}

async function runOnGpus(
  run: PlannedProgram,
  job: ProgramJob,
  simulated: ProgramEnding,
  { compiler, hardware }: { compiler: ProgramCompiler; hardware: LocalGpusForPrograms },
  hooks: RunHooks,
): Promise<Result> {
  const stay = (why: string) =>
    assembleProgram(run, simulated, { compiled: true, source: 'simulated', notes: [notRunLive(why)] });
  const reason = reasonToStay(run, job.program, simulated);
  if (reason) return stay(reason);

  const hasDeviceCode = job.program.kernels.length + job.program.variables.length > 0;
  const deviceSource = hasDeviceCode
    ? await compiler.deviceSource(run.request.source, job.program, hooks.signal)
    : undefined;
  if (hooks.signal?.aborted) return assembleProgram(run, CANCELLED, { compiled: true });
  if (deviceSource?.refusal) return stay(deviceSource.refusal);
  hooks.emit?.({ type: 'step', title: 'Running on the real GPUs' });
  const real = await withGpus(hooks, () => {
    hooks.onStart?.();
    return hardware.runProgram(job, deviceSource, { signal: hooks.signal });
  });
  if (real.status === 'unsupported' && !real.stdout) return stay(real.reason ?? '');

  // Only the simulation traces kernels, so its warnings stand beside what the real run finds.
  const found = real.outcome?.diagnostics ?? [];
  const warnings =
    simulated.outcome?.diagnostics.filter(
      (diagnostic) => !isError(diagnostic) && diagnostic.code !== 'unchecked-error',
    ) ?? [];
  const outcome = real.outcome && { ...real.outcome, diagnostics: [...found, ...warnings] };
  return assembleProgram(
    run,
    { ...real, outcome },
    { compiled: true, notes: simulated.outcome?.outgrewSimulation ? [UNCHECKED] : [] },
  );
}

const refusedForRisk = (run: PlannedProgram, risk: string) =>
  assembleProgram(run, { status: 'unsupported', reason: `${risk} ${NEEDS_CONSENT}` });

async function compileAndRun(
  run: PlannedProgram,
  machine: Machine,
  executors: ProgramExecutors,
  hooks: RunHooks,
): Promise<Result> {
  const { request, whySimulated } = run;
  const { compiler, hardware } = executors;
  hooks.onStart?.();
  hooks.emit?.({ type: 'step', title: 'Compiling' });
  const compilation = await compiler.compile(request.source, hooks.signal);
  if (!compilation) return assembleProgram(run, CANCELLED);
  const { program, diagnostics } = compilation;
  if (!program)
    return assembleProgram(
      run,
      { status: 'failed', reason: 'The program did not compile.' },
      { refusals: diagnostics },
    );
  const risk = run.source === 'measured' && program.enablesPeerAccess && riskOfPeers(request, machine);
  if (risk) return refusedForRisk(run, risk);

  hooks.emit?.({ type: 'step', title: 'Simulating' });
  const job = { program, args: request.args, slices: request.slices, marking: request.marking, machine };
  const simulated = await executors.simulateProgram(job, hooks.signal);
  if (run.source === 'measured' && simulated.status === 'ok' && 'runProgram' in hardware)
    return runOnGpus(run, job, simulated, { compiler, hardware }, hooks);
  return assembleProgram(run, simulated, {
    compiled: true,
    source: 'simulated',
    notes: whySimulated ? [notRunLive(whySimulated)] : [],
  });
}

export async function conductProgram(
  run: PlannedProgram,
  executors: ProgramExecutors,
  hooks: RunHooks = {},
): Promise<Result> {
  const { machine, obstacle, risk } = run;
  const { hardware } = executors;
  if (!machine || obstacle) return assembleProgram(run, { status: 'unsupported', reason: obstacle });
  if (risk) return refusedForRisk(run, risk);
  if (run.source === 'simulated' || !('delegate' in hardware))
    return compileAndRun(run, machine, executors, hooks);
  const answer = await withGpus(hooks, () => hardware.delegate(run.request, hooks));
  return 'measurements' in answer ? answer : assembleProgram(run, answer);
}
