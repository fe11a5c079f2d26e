import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, it } from 'vitest';
import { scratchFolder, serve } from '../support/lab';
import { suiteNeeding } from '../support/tools';

const guess = (lab, lesson, id) => lab.send('POST', `/lessons/${lesson}/${id}/guess`, { value: 5 });

it('brings a database of an earlier schema forward, with its work', async () => {
  const first = await serve();
  await guess(first, 'build-a-machine', 'more-guess');
  await first.stop();
  const database = new Sqlite(join(first.data, 'lanelab.db'));
  database.exec(`
    ALTER TABLE guesses DROP COLUMN asked; ALTER TABLE attempts DROP COLUMN asked;
    ALTER TABLE runs DROP COLUMN for_class; ALTER TABLE runs DROP COLUMN digest;
    DROP TABLE drafts; DROP TABLE students; DROP TABLE settings; DROP INDEX attempts_of_class; PRAGMA user_version = 1`);
  database.close();

  const second = await serve({ data: first.data });
  const { work } = (await second.send('GET', '/lessons/build-a-machine').finally(() => second.stop())).body;
  expect(work).toMatchObject({ guesses: { 'more-guess': 5 }, drafts: {} });
});

suiteNeeding(['prlimit'], 'a disk with no more room', () => {
  it('refuses new work with the cause, keeps the old, and carries on once there is room', async () => {
    const lab = await serve({ data: scratchFolder() });
    const limit = (bytes) => execFileSync('prlimit', [`--pid=${lab.pid}`, `--fsize=${bytes}:unlimited`]);
    try {
      await guess(lab, 'build-a-machine', 'more-guess');
      limit(statSync(join(lab.data, 'lanelab.db-wal')).size);
      const refusal = {
        status: 500,
        body: { error: { code: 'not-saved', message: expect.stringContaining('The disk is full') } },
      };
      expect(await guess(lab, 'page-faults', 'first-guess')).toMatchObject(refusal);
      expect(await lab.send('DELETE', '/lessons/build-a-machine/work')).toMatchObject(refusal);
      expect((await lab.send('GET', '/lessons/build-a-machine')).body.work.guesses).toEqual({
        'more-guess': 5,
      });
      limit('unlimited');
      expect((await guess(lab, 'page-faults', 'first-guess')).body.guesses).toEqual({ 'first-guess': 5 });
    } finally {
      await lab.stop();
    }
  });
});
