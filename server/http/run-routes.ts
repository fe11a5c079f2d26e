import type Router from '@koa/router';
import { z } from 'zod';
import type { RunEvent, RunStatus } from '../../labs/api';
import { InputError, unknownName } from '../../labs/basics/errors';
import { parseInput } from '../../labs/basics/schemas';
import { KiB } from '../../labs/basics/units';
import { BROWSER_EXPERIMENTS } from '../../labs/browser/experiments';
import { parseParams } from '../../labs/definition/params';
import { LIMITS } from '../../labs/programs/definition/limits';
import { adapterSchema, measurementSchema, resultSchema } from '../../labs/result/result';
import { assemble } from '../../labs/run/assemble';
import type { AnyPlannedRun } from '../../labs/run/plan-program';
import { cleanSource, programBodySchema, type ProgramRequest } from '../../labs/run/program-request';
import { runRequestSchema, type RunRequest } from '../../labs/run/request';
import { BROWSER } from '../../labs/run/target';
import { runsAsCsv } from '../runs/csv';
import { MAX_LISTED_RUNS } from '../runs/runs';
import { bodyOf, bodyTooLarge, jsonBody, USUAL_BODY_BYTES, type State } from './request';
import type { Services } from './services';
import { streamEvents } from './stream';

/** JSON can double the size of a program's source. */
const MAX_RUN_BODY = 2 * LIMITS.sourceBytes + 128 * KiB;

const browserMeasurement = measurementSchema.refine(({ value, mismatch }) => value !== null || mismatch, {
  path: ['mismatch'],
  error: 'is needed to say what was wrong, since the value is null',
});

const browserRun = runRequestSchema.pick({ experiment: true, params: true, exercise: true }).extend({
  adapter: adapterSchema,
  status: z.enum(['ok', 'hung', 'unsupported', 'failed', 'cancelled']),
  reason: z.string().max(1000).optional(),
  measurements: z.array(browserMeasurement).max(64),
  skipped: resultSchema.shape.skipped,
});

const exportQuery = z.strictObject({
  format: z.enum(['csv', 'json']),
  runs: z
    .string()
    .transform((ids) => ids.split(','))
    .pipe(z.array(z.string()).max(MAX_LISTED_RUNS)),
});

function browserExperiment(id: string) {
  const experiment = BROWSER_EXPERIMENTS.find((candidate) => candidate.id === id);
  if (experiment) return experiment;
  const known = BROWSER_EXPERIMENTS.map((candidate) => candidate.id);
  throw unknownName('experiment', id, known);
}

export function runRoutes(router: Router<State>, services: Services): void {
  const { runner, runs, machines, tutor, disclosure, classroom, allowIommuPeers } = services;

  function visibleStatus(learner: string, id: string): RunStatus {
    disclosure.checkRun(learner, id);
    const status = runs.status(learner, id);
    return status.result ? { ...status, result: disclosure.result(learner, status.result) } : status;
  }

  /** A risk to the server's GPUs is not a student's to take. */
  function consentOf({ role }: State, answer?: boolean): boolean | undefined {
    return allowIommuPeers || role === 'student' ? Boolean(allowIommuPeers) : answer;
  }

  async function planExperiment(state: State, body: RunRequest): Promise<AnyPlannedRun> {
    const request = { ...body, allowIommuPeers: consentOf(state, body.allowIommuPeers) };
    // A lesson's work would show the findings that name the fault.
    if (request.exercise && machines.mysterySeed(request.machine) !== undefined)
      throw new InputError('bad-request', 'A run on a mystery machine cannot count as a step of a lesson.');
    const run = await runner.plan(
      request,
      await tutor.targetOf(state.learner, request.machine, request.exercise),
    );
    if (request.exercise)
      await tutor.checkRunAllowed(state.learner, request.experiment, request.exercise, run);
    return run;
  }

  function planProgram(state: State, body: z.output<typeof programBodySchema>): Promise<AnyPlannedRun> {
    const { program, file, args, slices, changes } = body;
    const forStudents = classroom?.settings.programsOnGpus ? 'after-clean-simulation' : 'never';
    const request: ProgramRequest = {
      source: { file, text: cleanSource(program), headers: {}, defines: [] },
      args,
      slices,
      changes,
      allowIommuPeers: consentOf(state, body.allowIommuPeers),
      hardware: state.role === 'student' ? forStudents : 'owner',
    };
    return runner.planProgram(request, machines.find(state.learner, body.machine));
  }

  router.post('/runs', jsonBody(MAX_RUN_BODY), async (context) => {
    const { state } = context;
    const isProgram = Object.hasOwn(context.request.body ?? {}, 'program');
    if (!isProgram && context.request.length > USUAL_BODY_BYTES) throw bodyTooLarge(USUAL_BODY_BYTES);
    const experiment = isProgram ? undefined : bodyOf(context, runRequestSchema);
    const run = await (experiment
      ? planExperiment(state, experiment)
      : planProgram(state, bodyOf(context, programBodySchema)));
    if (run.risk && run.request.allowIommuPeers === undefined)
      throw new InputError('needs-consent', run.risk);
    context.status = 202;
    context.body = { id: runs.start(state.learner, run, experiment?.exercise) };
    if (!experiment?.exercise) return;
    machines.expectRun(state.learner);
    if (state.student) classroom?.noteActivity(state.student, experiment.exercise.lesson, 'worked');
  });

  router.post('/browser-runs', jsonBody(64 * KiB), async (context) => {
    const { learner } = context.state;
    const report = bodyOf(context, browserRun);
    const { adapter, exercise, status, reason, skipped } = report;
    const experiment = browserExperiment(report.experiment);
    const params = parseParams(experiment.params, report.params);
    if (exercise) await tutor.checkRunAllowed(learner, experiment.id, exercise);
    const result = assemble(
      { experiment, adapter, params, machineId: BROWSER, source: 'measured' },
      { status, reason, notebook: { steps: [], skipped } },
      report.measurements,
    );
    context.status = 201;
    context.body = { id: runs.keep(learner, result, exercise), result };
  });

  router.get('/runs', (context) => {
    const { learner } = context.state;
    context.body = { runs: disclosure.runs(learner, runs.history(learner)) };
  });

  router.get('/export', (context) => {
    const { learner } = context.state;
    const { format, runs: ids } = parseInput(exportQuery, context.query, 'bad-request');
    const finished = ids.map((id) => {
      const { result } = visibleStatus(learner, id);
      if (!result) throw new InputError('locked', `The run "${id}" has not finished.`);
      return { id, result };
    });
    context.attachment(`lanelab-runs.${format}`);
    context.body = format === 'csv' ? runsAsCsv(finished) : { version: 1, runs: finished };
  });

  router.get('/runs/:id', (context) => {
    context.body = visibleStatus(context.state.learner, context.params.id ?? '');
  });

  router.delete('/runs/:id', async (context) => {
    const { learner } = context.state;
    const { id = '' } = context.params;
    disclosure.checkRun(learner, id);
    await runs.cancel(learner, id);
    context.body = visibleStatus(learner, id);
  });

  router.get('/runs/:id/events', (context) => {
    const { state, params } = context;
    // Asked first, so that a refusal is an ordinary error and not an empty stream.
    visibleStatus(state.learner, params.id ?? '');
    streamEvents<RunEvent>(context, (tell, close) =>
      runs.follow(state.learner, params.id ?? '', (event) => {
        if (event.type !== 'done') return tell(event);
        tell({ ...event, result: disclosure.result(state.learner, event.result) });
        close();
      }),
    );
  });
}
