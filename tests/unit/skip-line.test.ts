// The last line of "npm test", seen from outside: Vitest runs small suites with our reporters and made-up tools.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { root } from '../../scripts/paths.js';
import { scratchFolder } from '../support/lab';

const TOOLS = {
  compiler: { name: 'a C++ compiler', found: true, advice: 'install g++' },
  standIn: { name: 'the stand-in driver', found: false, advice: 'fetch the toolchain' },
  nvrtc: { name: 'NVRTC', found: false, advice: 'fetch the toolchain' },
  chromium: { name: 'Chromium', found: false, advice: 'install it' },
};

const inCheckout = (path) => JSON.stringify(join(root, path));

function runVitest(tests, env = {}) {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, 'vitest.config.mjs'),
    `import configure from ${inCheckout('vitest.config.js')};
     const { reporters } = configure({ mode: 'test' }).test;
     export default { test: { globals: true, reporters, provide: { tools: ${JSON.stringify(TOOLS)} } } };`,
  );
  writeFileSync(
    join(folder, 'sample.test.js'),
    `import { suiteNeeding } from ${inCheckout('tests/support/tools.ts')};
     const passes = () => it('passes', () => {});
     ${tests}`,
  );
  const { status, stdout } = spawnSync(
    process.execPath,
    [join(root, 'node_modules/vitest/vitest.mjs'), 'run'],
    {
      cwd: folder,
      encoding: 'utf8',
      env: { ...process.env, CI: '', NO_COLOR: '1', ...env },
    },
  );
  return { status, stdout, lastLine: stdout.trimEnd().split('\n').at(-1) };
}

it('says after Vitest’s summary that nothing was skipped', () => {
  const { status, stdout, lastLine } = runVitest(`suiteNeeding(['compiler'], 'one', passes);`);
  expect(stdout).toMatch(/Tests +1 passed/);
  expect(lastLine).toBe('Nothing was skipped.');
  expect(status).toBe(0);
});

it('names each missing tool once, with how to get it', () => {
  const { status, lastLine } = runVitest(`
    suiteNeeding(['compiler', 'standIn'], 'one', passes);
    suiteNeeding(['standIn', 'chromium'], 'two', passes);
    suiteNeeding(['compiler'], 'outer', () => suiteNeeding(['nvrtc'], 'three', passes));`);
  expect(lastLine).toBe(
    'Skipped 3 suites for lack of Chromium (install it); NVRTC and the stand-in driver (fetch the toolchain).',
  );
  expect(status).toBe(0);
});

it('counts other skips too, and stays last when a test fails', () => {
  const { status, lastLine } = runVitest(`
    suiteNeeding(['chromium'], 'one', passes);
    describe.skip('for another system', passes);
    it('fails', () => expect(1).toBe(2));`);
  expect(lastLine).toBe(
    'Skipped 1 suite for lack of Chromium (install it). ' +
      'Skipped 1 test not for lack of a tool: --reporter=verbose shows which.',
  );
  expect(status).toBe(1);
});

it('fails under CI where it would have skipped', () => {
  const { status, lastLine } = runVitest(`suiteNeeding(['chromium'], 'one', passes);`, { CI: 'true' });
  expect(lastLine).toBe('Under CI, failed 1 suite for lack of Chromium (install it).');
  expect(status).toBe(1);
});
