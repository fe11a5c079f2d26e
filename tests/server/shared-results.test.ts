// A result is stored once, however many runs have it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { describe, expect, it, vi } from 'vitest';
import { MiB } from '../../labs/basics/units';
import { digestOf } from '../../labs/lesson/step-run';
import { root } from '../../server/basics/paths';
import { Database } from '../../server/store/database';
import { MIGRATIONS } from '../../server/store/migrations';
import { RunStore } from '../../server/store/run-store';
import { copyOf, readJson, releaseOf } from '../release/releases';
import { scratchFolder } from '../support/lab';
import { builtIn } from '../support/machines';
import { suiteNeeding } from '../support/tools';

const release = releaseOf('51230c7');
const [SMALL] = Object.values(readJson(release.classAnswers).answers.ada.results);
const LARGE = { ...SMALL, description: builtIn('teaching-rig'), summary: 'A long story. '.repeat(16_000) };
const PLACEHOLDER = { ...LARGE, status: 'failed', reason: 'The server stopped.', summary: undefined };
const LEARNERS = Array.from({ length: 300 }, (_, index) => `student-${index}`);
const STEP = { lesson: 'a-lesson', id: 'a-step', forClass: true };

function withSqlite(data, work) {
  const sqlite = new Sqlite(join(data, 'lanelab.db'));
  try {
    return work(sqlite);
  } finally {
    sqlite.close();
  }
}

const rowsOf = (data, sql) => withSqlite(data, (sqlite) => sqlite.prepare(sql).all());
const countResults = (data) => rowsOf(data, 'SELECT id FROM results').length;
const versionOf = (data) => rowsOf(data, 'PRAGMA user_version')[0].user_version;

function sizeOf(data) {
  rowsOf(data, 'PRAGMA wal_checkpoint(TRUNCATE)');
  return statSync(join(data, 'lanelab.db')).size;
}

function newStore(data = scratchFolder()) {
  return { data, store: new RunStore(Database.open(data)) };
}

/** Each learner's run has the learner's id. */
const reserveForAll = (store, placeholder) =>
  store.transaction(() => LEARNERS.forEach((learner) => store.add(learner, learner, placeholder, STEP)));

describe('a result that 300 students have', () => {
  it('takes the room of one, whether they shared a run or each asked for it', () => {
    const { data, store } = newStore();
    const empty = sizeOf(data);
    reserveForAll(store, PLACEHOLDER);
    store.finish(LEARNERS, LARGE);
    for (const learner of LEARNERS) store.add(`again-${learner}`, learner, { ...LARGE }, STEP);

    expect(JSON.stringify(LARGE).length * LEARNERS.length).toBeGreaterThan(60 * MiB);
    expect(sizeOf(data) - empty).toBeLessThan(0.5 * MiB);
    expect(countResults(data)).toBe(1);
    expect(store.result('student-299', 'student-299')).toEqual(LARGE);
    expect(store.result('student-0', 'student-299')).toBeUndefined();
    expect(store.digests('student-7', STEP.lesson).map(({ digest }) => digest)).toEqual([
      digestOf(LARGE),
      digestOf(LARGE),
    ]);
  });

  it('is serialised once', () => {
    const toJSON = vi.fn(() => PLACEHOLDER);
    reserveForAll(newStore().store, { ...PLACEHOLDER, toJSON });
    expect(toJSON).toHaveBeenCalledOnce();
  });

  it('stays for the others when one run is given another, and goes with the last', () => {
    const { data, store } = newStore();
    reserveForAll(store, PLACEHOLDER);
    store.finish(LEARNERS.slice(0, 1), SMALL);
    expect(store.result('student-1', 'student-1')).toEqual(PLACEHOLDER);
    store.finish(LEARNERS.slice(1), SMALL);
    store.finish([], LARGE);
    expect(countResults(data)).toBe(1);

    store.add('later', 'student-1', PLACEHOLDER);
    expect(store.result('student-1', 'later')).toEqual(PLACEHOLDER);
  });

  it('leaves nothing behind if its runs are refused', () => {
    const { data, store } = newStore();
    store.add('student-299', 'student-299', SMALL);
    expect(() => reserveForAll(store, LARGE)).toThrow(/UNIQUE/);
    expect(() => store.add('student-299', 'student-299', LARGE)).toThrow(/UNIQUE/);
    expect(countResults(data)).toBe(1);
    expect(store.result('student-0', 'student-0')).toBeUndefined();
  });
});

it('waits for the disk at each commit', () => {
  expect(Database.open(scratchFolder()).all('PRAGMA synchronous')).toEqual([{ synchronous: 2 }]);
});

describe('the results in a database of release 51230c7', () => {
  const COLUMNS = 'runs.rowid, runs.id, learner, lesson, action, status, at, result';
  const oldRuns = (data) => rowsOf(data, `SELECT ${COLUMNS} FROM runs ORDER BY rowid`);
  const newRuns = (data) =>
    rowsOf(data, `SELECT ${COLUMNS} FROM runs JOIN results ON results.id = result_id ORDER BY runs.rowid`);

  it.each([release.data, release.wholeCourse])('are kept to the byte, in their order', (folder) => {
    const data = copyOf(folder);
    const before = oldRuns(data);
    Database.open(data).close();
    expect(before.length).toBeGreaterThan(1);
    expect(newRuns(data)).toEqual(before);
    expect(rowsOf(data, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  });

  /** The release's class, with a run more for each of 300 students. */
  function withRuns(resultOf) {
    const data = copyOf(release.data);
    withSqlite(data, (sqlite) => {
      const insert = sqlite.prepare(
        `INSERT INTO runs (id, learner, lesson, action, status, result) VALUES (?1, ?1, 'a', 'b', 'ok', ?2)`,
      );
      sqlite.transaction(() => LEARNERS.forEach((id) => insert.run([id, JSON.stringify(resultOf(id))])))();
    });
    return data;
  }
  const differing = (id) => ({ ...SMALL, summary: `${id}. `.repeat(4000) });

  it('are shared where they are equal', () => {
    const plain = copyOf(release.data);
    const data = withRuns(() => differing('everyone'));
    for (const folder of [plain, data]) Database.open(folder).close();
    expect(countResults(data)).toBe(countResults(plain) + 1);
  });

  const serveCommand = (data) => [
    join(root, 'dist/server/cli.js'),
    '--no-open',
    '--port',
    '0',
    '--data',
    data,
  ];

  function expectMigratesAfterAll(data, before) {
    Database.open(data).close();
    expect(versionOf(data)).toBe(MIGRATIONS.length);
    expect(newRuns(data)).toEqual(before);
  }

  it('outlast a server that is killed while it migrates them', async () => {
    const data = withRuns(differing);
    const before = oldRuns(data);
    sizeOf(data);
    const log = join(data, 'lanelab.db-wal');
    const server = spawn(process.execPath, serveCommand(data), { stdio: 'ignore' });
    const exited = once(server, 'exit');
    const logged = () => (existsSync(log) ? statSync(log).size : 0);
    await expect
      .poll(logged, { interval: 2, timeout: 50_000 })
      .toBeGreaterThan(MiB)
      .finally(() => server.kill('SIGKILL'));
    await exited;
    expect([2, MIGRATIONS.length]).toContain(versionOf(data));
    expectMigratesAfterAll(data, before);
  });

  suiteNeeding(['prlimit'], 'on a disk that fills while they are migrated', () => {
    it('stay as they were, and the server says why', () => {
      const data = withRuns(differing);
      const before = oldRuns(data);
      sizeOf(data);
      const command = [`--fsize=${4 * MiB}`, process.execPath, ...serveCommand(data)];
      expect(() => execFileSync('prlimit', command, { stdio: 'pipe', timeout: 50_000 })).toThrow(
        /The disk is full/,
      );
      expect(versionOf(data)).toBe(2);
      expect(oldRuns(data)).toEqual(before);
      expectMigratesAfterAll(data, before);
    });
  });
});
