// One server at a time for each data folder.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer } from '../../server/http/listen';
import { DataLock } from '../../server/store/data-lock';
import { copyOf, releaseOf } from '../release/releases';
import { lanelab, scratchFolder, serve } from '../support/lab';

const trySecond = (data, port = 0) =>
  lanelab(['serve', '--no-open', '--json', '--port', `${port}`, '--data', data]);

describe('a data folder that a server is using', () => {
  let first;
  beforeAll(async () => {
    first = await serve();
    await first.send('POST', '/lessons/build-a-machine/more-guess/guess', { value: 5 });
  });
  afterAll(() => first.stop());

  it('refuses the same command again, with the folder, where the first lab is, and the cure', async () => {
    const { code, json } = await trySecond(first.data, new URL(first.url).port);
    expect(code).toBe(1);
    for (const part of [first.data, first.url, `process ${first.pid}`, 'stop it', '--data'])
      expect(json.error.message).toContain(part);
  });

  it('refuses a second server that reaches it by another path', async () => {
    const link = join(scratchFolder(), 'link');
    symlinkSync(first.data, link);
    expect(await trySecond(link)).toMatchObject({ code: 1, stderr: expect.stringMatching(/already using/) });
  });

  it('lets a rehearsal use it', async () => {
    expect(await lanelab(['rehearse', '--data', first.data, '--lesson', 'lanes'])).toMatchObject({ code: 0 });
  });

  it('is free at once after a crash, with its work', async () => {
    await first.stop('SIGKILL');
    first = await serve({ data: first.data });
    const { body } = await first.send('GET', '/lessons/build-a-machine');
    expect(body.work.guesses).toEqual({ 'more-guess': 5 });
  });
});

it('refuses before it migrates anything', async () => {
  const data = copyOf(releaseOf('51230c7').data);
  const before = readFileSync(join(data, 'lanelab.db'));
  const lock = DataLock.take(data);
  expect(await trySecond(data)).toMatchObject({ code: 1, stderr: expect.stringMatching(/already using/) });
  lock.release();
  expect(readFileSync(join(data, 'lanelab.db')).equals(before)).toBe(true);
  expect(existsSync(join(data, 'lanelab.db-wal'))).toBe(false);
});

it.runIf(process.platform === 'linux')('is not passed on to a child process', () => {
  const data = scratchFolder();
  const lock = DataLock.take(data);
  const openFilesOf = (pid) => spawnSync('ls', ['-l', `/proc/${pid}/fd/`], { encoding: 'utf8' }).stdout;
  expect(openFilesOf(process.pid)).toContain(data);
  expect(openFilesOf('self')).not.toContain(data);
  lock.release();
});

it('is given up by a server that stops, or that fails to start', async () => {
  const data = scratchFolder();
  const content = join(scratchFolder(), 'file');
  writeFileSync(content, '');
  await expect(startServer({ port: 0, data, content })).rejects.toThrow(/is not a folder/);
  const server = await startServer({ port: 0, data });
  await expect(startServer({ port: 0, data })).rejects.toThrow(/already using/);
  await server.close();
  expect(() => DataLock.take(data).release()).not.toThrow();
});
