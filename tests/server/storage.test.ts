import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, it } from 'vitest';
import { SOLO } from '../../server/basics/learners';
import { MIGRATIONS } from '../../server/store/migrations';
import { scratchFolder, serve } from '../support/lab';
import { suiteNeeding } from '../support/tools';

const guess = (lab, lesson, id) => lab.send('POST', `/lessons/${lesson}/${id}/guess`, { value: 5 });

it('brings a database of an earlier schema forward, with its work', async () => {
  const data = scratchFolder();
  const database = new Sqlite(join(data, 'lanelab.db'));
  for (const migration of MIGRATIONS.slice(0, 1)) database.exec(migration);
  database.exec(`
    INSERT INTO guesses (learner, lesson, action, value) VALUES ('${SOLO}', 'build-a-machine', 'more-guess', 5);
    PRAGMA user_version = 1`);
  database.close();

  const lab = await serve({ data });
  const { work } = (await lab.send('GET', '/lessons/build-a-machine').finally(() => lab.stop())).body;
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
