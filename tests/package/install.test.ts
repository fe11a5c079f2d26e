// npm run test:package. It installs what is committed, and needs npm's registry.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { root } from '../../scripts/paths.js';
import { scratchFolder, serve } from '../support/lab';
import { standInEnv } from '../support/stand-in';
import { suiteNeeding } from '../support/tools';

const MINUTES = 60_000;
const outsideNpm = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|INIT_CWD|NODE_ENV)/.test(name),
  ),
);
const run = (cwd, command, ...args) =>
  execFileSync(command, args, {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
    env: { ...outsideNpm, ...standInEnv },
  });

function install(what, ...flags) {
  const folder = scratchFolder();
  run(folder, 'npm', 'install', '--prefix', folder, ...flags, what);
  return folder;
}

async function works(program) {
  expect(JSON.parse(run(scratchFolder(), program, 'run', 'timing', '--json'))).toMatchObject({
    status: 'ok',
    source: 'measured',
  });
  const lab = await serve({ program });
  try {
    expect(await (await fetch(`${lab.url}/lessons/lanes`)).text()).toContain('<app-shell>');
    expect((await lab.send('GET', '/lessons/lanes')).body.lesson.blocks.length).toBeGreaterThan(10);
    expect((await lab.run({ experiment: 'host-copy', machine: 'teaching-rig' })).status).toBe('ok');
  } finally {
    await lab.stop();
  }
}

suiteNeeding(['compiler', 'standIn'], 'the installed lab', () => {
  let tarball;
  let files;
  beforeAll(() => {
    const folder = scratchFolder();
    const [packed] = JSON.parse(run(root, 'npm', 'pack', '--json', '--pack-destination', folder));
    tarball = join(folder, packed.filename);
    files = packed.files.map(({ path }) => path);
  }, 5 * MINUTES);

  it('is packed with its pages, content, PTX, addon and licence', () => {
    const addon = `prebuilds/${process.platform}-${process.arch}/lanelab.node`;
    expect(files).toEqual(
      expect.arrayContaining([
        'dist/web/index.html',
        'content/lessons/lanes.md',
        'native/ptx/copy.ptx',
        addon,
        'LICENSE',
      ]),
    );
    expect(files.filter((file) => /^(tests|web|dist\/tools|native\/build)\//.test(file))).toEqual([]);
  });

  it(
    'works from the tarball, with no compiler',
    () => works(join(install(tarball, '--global', '--ignore-scripts'), 'bin/lanelab')),
    5 * MINUTES,
  );

  it(
    'compiles and runs a program with no network and an empty cache',
    () => {
      const program = join(install(tarball, '--global', '--ignore-scripts'), 'bin/lanelab');
      const args = ['cuda', join(root, 'tests/programs/right/peers.cu'), '--machine', 'teaching-rig'];
      // The new namespace has no network interface but a loopback that is down.
      const printed = run(
        scratchFolder(),
        'env',
        `LANELAB_CACHE_DIR=${scratchFolder()}`,
        'unshare',
        '--map-root-user',
        '--net',
        program,
        ...args,
      );
      expect(printed).toBe('21 after 6 launches\n');
    },
    5 * MINUTES,
  );

  it(
    'compiles the addon where no prebuilt one fits',
    async () => {
      const folder = install(tarball);
      const installed = join(folder, 'node_modules/lanelab');
      expect(existsSync(join(installed, 'native/build'))).toBe(false);
      rmSync(join(installed, 'prebuilds'), { recursive: true });
      run(folder, 'npm', 'rebuild', 'lanelab');
      await works(join(folder, 'node_modules/.bin/lanelab'));
    },
    5 * MINUTES,
  );

  it(
    'works from a git URL',
    () => works(join(install(`git+file://${root}`), 'node_modules/.bin/lanelab')),
    10 * MINUTES,
  );

  it(
    'works from a git URL with --global, and again over that installation',
    async () => {
      const prefix = install(`git+file://${root}`, '--global');
      expect(lstatSync(join(prefix, 'lib/node_modules/lanelab')).isDirectory()).toBe(true);
      await works(join(prefix, 'bin/lanelab'));

      run(prefix, 'npm', 'install', '--prefix', prefix, '--global', `git+file://${root}`);
      await works(join(prefix, 'bin/lanelab'));
    },
    20 * MINUTES,
  );

  it('stays a link when a checkout is installed with --global', () => {
    const prefix = install(root, '--global');
    expect(lstatSync(join(prefix, 'lib/node_modules/lanelab')).isSymbolicLink()).toBe(true);
  });
});
