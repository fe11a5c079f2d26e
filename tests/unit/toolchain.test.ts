// The scripts that fetch the toolchain and keep stamps. They run in a scratch checkout, with a made-up installer.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { root } from '../../scripts/paths.js';
import { scratchFolder } from '../support/lab';

let checkout;
beforeEach(() => {
  checkout = scratchFolder();
  for (const path of ['scripts', 'package.json'])
    cpSync(join(root, path), join(checkout, path), { recursive: true });
  mkdirSync(join(checkout, 'bin'));
});

const node = (...args) =>
  spawnSync(process.execPath, args, {
    cwd: checkout,
    encoding: 'utf8',
    env: { PATH: join(checkout, 'bin') },
  });
const evaluate = (code) => node('--input-type=module', '--eval', code);

it('runs a step again only when its inputs, settings or output change', () => {
  const runs = (setting) =>
    evaluate(`
      import { writeFileSync } from 'node:fs';
      import { update } from './scripts/stamps.js';
      update({ name: 'step', inputs: ['bin'], settings: ['${setting}'], output: 'made' }, () => {
        writeFileSync('made', '');
        console.log('ran');
      });`).stdout === 'ran\n';

  expect(runs('-O2')).toBe(true);
  expect(runs('-O2')).toBe(false);
  expect(runs('-O3')).toBe(true);
  writeFileSync(join(checkout, 'bin/source'), 'new');
  expect(runs('-O3')).toBe(true);
  rmSync(join(checkout, 'made'));
  expect(runs('-O3')).toBe(true);
  expect(runs('-O3')).toBe(false);
});

it.each([
  ['darwin', 'arm64'],
  ['linux', 'arm64'],
  ['win32', 'x64'],
])('does not try to fetch on %s-%s', (platform, arch) => {
  const { stderr } = evaluate(`
    import { fetchToolchain } from './scripts/toolchain.js';
    Object.defineProperties(process, { platform: { value: '${platform}' }, arch: { value: '${arch}' } });
    fetchToolchain();`);
  expect(stderr).toContain('Error: use Linux on x86-64');
});

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('fetching', () => {
  /** It notes its arguments, unpacks what the toolchain holds, and then runs `ending`. */
  function addInstaller(name, ending = '') {
    const script = `#!/bin/sh
      PATH=/usr/bin:/bin
      echo "$@" >> calls
      mkdir -p "$4/lib" "$4/targets/x86_64-linux/include"
      touch "$4/lib/libnvrtc.so.12"
      ${ending}`;
    writeFileSync(join(checkout, 'bin', name), script, { mode: 0o755 });
  }
  const calls = () => readFileSync(join(checkout, 'calls'), 'utf8').trimEnd().split('\n');
  const fetchToolchain = () => node('scripts/toolchain.js');

  it('says what to install when there is no installer', () => {
    expect(fetchToolchain()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('put micromamba, mamba or conda on PATH'),
    });
  });

  it.each(['micromamba', 'mamba', 'conda'])(
    'takes each part once with %s, from conda-forge alone',
    (name) => {
      addInstaller(name);
      expect(fetchToolchain().status).toBe(0);
      rmSync(join(checkout, 'bin', name));
      expect(fetchToolchain()).toMatchObject({ status: 0, stderr: '' });
      expect(calls()).toEqual([
        expect.stringContaining('--override-channels -c conda-forge --no-deps cuda-nvml-dev'),
        expect.stringContaining('--override-channels -c conda-forge cuda-nvrtc'),
      ]);
    },
  );

  it('stops at a failure, keeps its log, and does not count the files that it left', () => {
    addInstaller('micromamba', 'touch "$4/half"; echo "no route to the channel" >&2; exit 1');
    expect(fetchToolchain()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('micromamba failed'),
    });
    expect(readFileSync(join(checkout, '.cache/toolchain.log'), 'utf8')).toContain('no route to the channel');
    expect(calls()).toHaveLength(1);

    addInstaller('micromamba');
    expect(fetchToolchain().status).toBe(0);
    expect(calls()).toHaveLength(3);
    expect(existsSync(join(checkout, '.cache/cuda-headers/half'))).toBe(false);
  });

  it('gives up on an installer that hangs', () => {
    addInstaller('micromamba', 'exec sleep 600');
    const { stderr } = evaluate(`
      import { fetchToolchain } from './scripts/toolchain.js';
      fetchToolchain({ timeout: 200 });`);
    expect(stderr).toContain('micromamba took too long');
  });
});
