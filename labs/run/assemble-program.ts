// Turns what a learner's program did into its Result.
import { count } from '../basics/words';
import { isError, PROGRAM, type Diagnostic, type ProgramReport } from '../result/program';
import type { Result, Source } from '../result/result';
import type { PlannedProgram } from './plan-program';
import type { ProgramEnding } from './program-executors';

interface Extras {
  source?: Source;
  /** The compiler's, if it refused the program. */
  refusals?: Diagnostic[];
  compiled?: boolean;
  notes?: string[];
}

function verdictOn({ exitCode, diagnostics }: ProgramReport): Pick<Result, 'outcome' | 'summary'> {
  const errors = diagnostics.filter(isError).length;
  const warnings = diagnostics.length - errors;
  const found = [errors && count(errors, 'error'), warnings && count(warnings, 'warning')]
    .filter(Boolean)
    .join(' and ');
  const ended = exitCode === null ? 'The lab stopped the program' : `The program exited with ${exitCode}`;
  const summary = found ? `${ended}, and the lab found ${found}.` : `${ended}.`;
  if (errors > 0) return { outcome: 'mistakes', summary };
  return { outcome: exitCode === 0 ? 'passed' : 'failed-itself', summary };
}

/** The status is `ok` whenever the lab has a verdict on a program that ran, whatever that verdict is. */
export function assembleProgram(run: PlannedProgram, ending: ProgramEnding, extras: Extras = {}): Result {
  const { outcome, stdout = '', stderr = '' } = ending;
  const { source = run.source, refusals = [], compiled = false, notes = [] } = extras;
  const program: ProgramReport = {
    exitCode: outcome?.exitCode ?? null,
    stdout,
    stderr,
    diagnostics: [...refusals, ...(outcome?.diagnostics ?? [])],
    compiled,
    source: run.request.source.text,
    traffic: outcome?.traffic ?? [],
    notes: [...notes, ...(outcome?.notes ?? [])],
  };
  return {
    version: 1,
    experiment: PROGRAM,
    experimentVersion: 1,
    machine: run.machineId,
    machineName: run.machine?.name ?? 'This computer',
    changes: run.changes,
    params: run.params,
    source,
    status: ending.status,
    reason: ending.reason,
    ...(ending.status === 'ok' && verdictOn(program)),
    facts: {},
    measurements: [],
    findings: [],
    steps: [],
    timelines: outcome?.spans.length ? [{ title: run.request.source.file, spans: outcome.spans }] : undefined,
    routes: program.traffic.map(({ route }) => route),
    program,
  };
}
