// A class's runs, on executors that end only when the test says so.
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { range } from '../../labs/basics/lists';
import { CANCELLED } from '../../labs/run/executor';
import { simulatorExecutor } from '../../labs/run/simulate';
import { LOCAL } from '../../labs/run/target';
import { INSTRUCTOR } from '../../server/basics/learners';
import { Runner } from '../../server/executors/runner';
import { Runs } from '../../server/runs/runs';
import { COMPILATIONS, EXPECTATION_GRACE_MS, EXPERIMENTS, PROGRAMS } from '../../server/runs/shared-workers';
import { Database } from '../../server/store/database';
import { RunStore } from '../../server/store/run-store';
import { scratchFolder } from '../support/lab';
import { builtIn } from '../support/machines';

const machine = builtIn('teaching-rig');
const SIMULATED = { id: 'teaching-rig', source: 'simulated', machine };
const COMPILED = { program: { wasm: new Uint8Array(), kernels: [], variables: [] }, diagnostics: [] };
const CLEAN = { status: 'ok', outcome: { exitCode: 0, diagnostics: [], spans: [], traffic: [], notes: [] } };

let database, runner, runs, calls;

const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

/** A call that lasts until the test ends it, or it is cancelled. */
function held(executor, about, signal, answer) {
  return new Promise((resolve) => {
    const call = { executor, ...about, isOpen: true };
    const close = (value) => {
      call.isOpen = false;
      resolve(value);
    };
    call.end = async () => {
      close(await answer());
      await pass();
    };
    signal?.addEventListener('abort', () => close(CANCELLED));
    calls.push(call);
  });
}

const heldExecutor = (name) => (request, hooks) => {
  hooks.onStart?.();
  return held(name, { hooks, ...request.params }, hooks.signal, () =>
    simulatorExecutor().execute(request, hooks),
  );
};

const open = (executor) => calls.filter((call) => call.executor === executor && call.isOpen);

beforeEach(() => {
  vi.useFakeTimers();
  calls = [];
  runner = new Runner({
    parallel: 1,
    survey: async () => ({ machine }),
    execute: heldExecutor('gpu'),
    runProgram: (job, _source, { signal }) => held('gpu', job, signal, () => CLEAN),
  });
  runner.simulator.execute = heldExecutor('simulator');
  runner.simulateProgram = (job, signal) => held('program', job, signal, () => CLEAN);
  for (const compiler of runner.compilers)
    compiler.compile = ({ text }) => held('compiler', { text }, undefined, () => COMPILED);
  database = Database.open(scratchFolder());
  runs = new Runs(runner, new RunStore(database), true);
});

afterEach(async () => {
  await runs.close();
  database.close();
  vi.useRealTimers();
});

const timing = (duration, target = SIMULATED) =>
  runner.plan({ experiment: 'timing', params: { duration } }, target);

function program(text, target = SIMULATED, args = []) {
  const source = { file: 'own.cu', text, headers: {}, defines: [] };
  return runner.planProgram({ source, args, hardware: 'after-clean-simulation' }, target);
}

async function start(learner, planning) {
  const id = runs.start(learner, await planning);
  await pass();
  const events = [];
  runs.follow(learner, id, (event) => events.push(event));
  return { id, events, status: () => runs.status(learner, id) };
}

async function fillSimulators() {
  const long = [];
  for (const number of range(EXPERIMENTS.width))
    long.push(await start(`long${number}`, timing(100 + number)));
  return long;
}

describe('simulations', () => {
  it('starts a student’s run at once, past another’s backlog of answers to mark', async () => {
    for (const number of range(8)) void runs.runUnlisted('flooder', await timing(100 + number));
    expect((await start('Ada', timing(10))).status()).toEqual({ state: 'running' });
  });

  it('makes room for a short run among long ones, and gives the one put back a whole result, once', async () => {
    const putBack = (await fillSimulators()).at(-1);
    const alone = [];
    await simulatorExecutor().execute(
      { experiment: 'timing', machine, params: (await timing(99 + EXPERIMENTS.width)).params },
      { emit: (event) => alone.push(event) },
    );
    const firstFigure = alone.findIndex(({ type }) => type === 'measurement');
    for (const event of alone.slice(0, firstFigure + 1)) open('simulator').at(-1).hooks.emit(event);
    await pass(EXPERIMENTS.longSeconds * 1000);

    const short = await start('Ada', timing(10));
    expect(short.status()).toEqual({ state: 'running' });
    expect(putBack.status()).toMatchObject({ state: 'queued', position: 1 });
    while (open('simulator').length > 0) await open('simulator')[0].end();
    expect(putBack.status().result.measurements).toEqual(
      alone.flatMap((event) => (event.type === 'measurement' ? event.measurement : [])),
    );
  });

  it('tells those who wait only of changes, and of many at once', async () => {
    await fillSimulators();
    const waiting = [];
    for (const number of range(100)) waiting.push(await start(`student${number}`, timing(200 + number)));
    for (const [number, { id }] of waiting.slice(0, 50).entries()) await runs.cancel(`student${number}`, id);
    await pass(1000);
    expect(waiting.at(-1).events.map(({ position }) => position)).toEqual([100, 50]);
  });
});

it('knows who is waiting for a run or a marking of their own', async () => {
  const learners = ['Ada', 'Ben', 'Cy'];
  await start('Ada', timing(10));
  void runs.runUnlisted('Ben', await timing(20));
  runs.startForAll(learners, await timing(30), { lesson: 'any', id: 'run' });
  expect(learners.filter((learner) => runs.isWaiting(learner))).toEqual(['Ada', 'Ben']);
  while (open('simulator').length > 0) await open('simulator')[0].end();
  expect(learners.filter((learner) => runs.isWaiting(learner))).toEqual([]);
});

describe('programs', () => {
  it('keeps a compiler and a simulator from a learner who would take them all', async () => {
    for (const number of range(COMPILATIONS.width + PROGRAMS.width))
      void runs.runUnlisted('flooder', await program(`slow ${number}`));
    await start('Ada', program('quick'));
    expect(open('compiler').at(-1).text).toBe('quick');

    const floodersCompilation = () => open('compiler').find(({ text }) => text !== 'quick');
    while (floodersCompilation()) await floodersCompilation().end();
    expect(open('program')).toHaveLength(PROGRAMS.width - 1);
    await open('compiler')[0].end();
    expect(open('program')).toHaveLength(PROGRAMS.width);
  });

  it('compiles a solution once for everyone', async () => {
    void runs.runUnlisted('Ada', await program('solution', SIMULATED, ['1']));
    await open('compiler')[0].end();
    void runs.runUnlisted('Ben', await program('solution', SIMULATED, ['2']));
    await pass();
    expect(calls.map(({ executor }) => executor)).toEqual(['compiler', 'program', 'program']);
  });

  it('gives a learner no second compiler for cancelling what the first still works on', async () => {
    for (const number of range(COMPILATIONS.width + 1)) {
      const { id } = await start('flooder', program(`slow ${number}`));
      expect((await runs.cancel('flooder', id)).result.status).toBe('cancelled');
    }
    expect(open('compiler')).toHaveLength(COMPILATIONS.width - 1);
  });
});

describe('the GPUs', () => {
  it('gives a measurement its expected range while learners hold every simulator', async () => {
    await fillSimulators();
    const measured = await start('Ada', runner.plan({ experiment: 'device-copy', params: {} }, LOCAL));
    await open('simulator').at(-1).end();
    await open('gpu')[0].end();
    expect(measured.status().result.measurements.some(({ expected }) => expected)).toBe(true);
  });

  it('go to the next run as soon as one is measured, whose result waits only briefly for its range', async () => {
    const first = await start('Ada', timing(10, LOCAL));
    const second = await start('Ben', timing(20, LOCAL));
    await open('gpu')[0].end();
    expect(second.status()).toEqual({ state: 'running' });

    await pass(EXPECTATION_GRACE_MS);
    const { status, source, measurements } = first.status().result;
    expect([status, source, measurements.some(({ expected }) => expected)]).toEqual([
      'ok',
      'measured',
      false,
    ]);
  });

  it('are not held by a program that is being compiled or simulated', async () => {
    const own = await start('Ada', program('for the GPUs', LOCAL));
    expect((await start('Ben', timing(10, LOCAL))).status()).toEqual({ state: 'running' });
    await open('compiler')[0].end();
    await open('gpu')[0].end();
    expect((await start('Cy', timing(20, LOCAL))).status()).toEqual({ state: 'running' });

    await open('program')[0].end();
    expect(own.status()).toMatchObject({ state: 'queued', position: 1 });
    await open('gpu')[0].end();
    expect(own.status()).toEqual({ state: 'running' });
    await open('gpu')[0].end();
    expect(own.status().result).toMatchObject({ status: 'ok', source: 'measured' });
  });

  it('can be refused to a program that has not reached their queue yet', async () => {
    const own = await start('Ada', program('for the GPUs', LOCAL));
    await Promise.all(runs.hardware.waiting.map((queued) => runs.stop(queued)));
    expect(own.status().result.status).toBe('cancelled');
    expect(runs.hardware.waiting).toEqual([]);
  });

  it('count only students among those who share a class’s run', async () => {
    runs.hardware.paused = true;
    runs.startForAll([INSTRUCTOR, 'Ada', 'Ben'], await timing(10, LOCAL), { lesson: 'any', id: 'run' });
    const { id } = [...runs.hardware.entries[0].tickets].find(({ learner }) => learner === 'Ada');
    expect(runs.status('Ada', id).sharedBy).toBe(2);
    runs.hardware.paused = false;
    await pass();
    await open('gpu')[0].end();
    await open('simulator')[0].end();
    expect(runs.status('Ada', id).result.sharedBy).toBe(2);
  });
});
