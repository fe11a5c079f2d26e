// `lanelab check` tries a lesson on every machine, with the settings that it offers.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { root } from '../../server/basics/paths';
import { folderOf, lessonText } from '../support/content';
import { lanelab } from '../support/lab';
import { builtInText } from '../support/machines';

const checkFolder = (files, ...args) => lanelab(['check', '--content', folderOf(files), ...args]);
const check = (body, ...args) => checkFolder({ 'lessons/mine.md': lessonText(body) }, ...args);

const COPY = '::run{id=copy experiment=device-copy size=16MiB methods=memcpy adjust=size}\n\n';
const when = (assumes, text = 'So.') =>
  `:::when{run=copy outcome=memory-bound,fits-in-cache${assumes ? ` assumes="${assumes}"` : ''}}\n${text}\n:::\n\n`;
const question = (head, parts = '') => `::::${head}\nHow?\n\n${parts}:::explain\nSo.\n:::\n::::\n`;

describe('a lesson that states what it assumes', () => {
  it('passes when some text fits every run, and only it is simulated', async () => {
    const { code, json, stderr } = await check(
      COPY + when('copy.size<1MiB') + when('copy.size>=1MiB'),
      '--json',
    );
    expect(code).toBe(0);
    expect(Object.keys(json)).toEqual(['lessons', 'machines', 'recordings', 'plans']);
    expect(stderr.trim()).toMatch(/^\S+ Simulating mine \(1 of 1\)$/);
  });

  it('fails at the end of a range that no text fits', async () => {
    const { code, stderr } = await check(COPY + when('copy.size>16B'));
    expect(code).toBe(2);
    expect(stderr).toMatch(
      /mine.md:8: no text fits the run "copy" when it comes out as "fits-in-cache": on 3090-and-950 with size=16B; .*and \d+ more/,
    );
  });

  it('fails for a recording that no text fits', async () => {
    const { code, stderr } = await check(`::run{id=up experiment=host-copy methods=pinned}

:::when{run=up outcome=near-ceiling,far-below-ceiling,no-ceiling assumes="up.shareOfCeiling>=75"}
Healthy is 75 to 90%.
:::`);
    expect(code).toBe(2);
    expect(stderr).toMatch(
      /mine.md:8: no text fits .*"near-ceiling": on h200 with the lesson's own settings\n/,
    );
  });

  it('fails for a list of GPUs whose first pair is unlike the rest', async () => {
    const { code, stderr } =
      await check(`::run{id=pair experiment=peer-matrix on=teaching-rig gpus=0,2 adjust=gpus}

:::when{run=pair outcome=direct-faster,about-equal,staged-faster}
Direct.
:::

:::when{run=pair outcome=staged-only assumes="pair.directPairs=0"}
These GPUs have no peer access.
:::`);
    expect(code).toBe(2);
    expect(stderr).toMatch(/mine.md:8: no text fits .*"staged-only": on teaching-rig with gpus=0,3,4/);
  });

  it('fails at a corner of two settings, though each is covered by itself', async () => {
    const run = '::run{id=copy experiment=device-copy on=teaching-rig adjust=size,gpu}\n\n';
    const { code, stderr } = await check(run + when('copy.gpu=0') + when('copy.gpu>0 copy.size>16B'));
    expect(code).toBe(2);
    expect(stderr).toMatch(/no text fits .*: on teaching-rig with gpu=6 size=16B\n/);
  });

  it('fails where text that is shown cites a fact that the run lacks, and not where it is hidden', async () => {
    const cited = 'It used {{ copy.shareOfRating }}.';
    const { code, stderr } = await check(COPY + when('copy.size>0', cited));
    expect(code).toBe(2);
    expect(stderr).toMatch(/mine.md:11: this cites copy.shareOfRating, which would read "unknown": on /);
    expect((await check(COPY + when() + when('copy.shareOfRating>0', cited))).code).toBe(0);
  });

  it('fails for a question that its own fallback cannot satisfy', async () => {
    const { code, stderr } = await check(
      COPY + when() + question('number{id=why answer=1 assumes="copy.size=1GiB"}'),
    );
    expect(code).toBe(2);
    expect(stderr).toMatch(/mine.md:14: what "why" assumes does not hold on the fallback machine/);
  });

  it('fails for a target that is passed at once, and warns of one that its rule puts out of reach', async () => {
    const rule = (requires) => `:::rule{requires="${requires}"}\nNo.\n:::\n\n`;
    const target = (least, requires) =>
      question(`target{id=goal fact=copy.size least=${least}}`, rule(requires));
    const atOnce = await check(COPY + when() + target('1MiB', 'copy.size<1GiB'));
    expect(atOnce.code).toBe(2);
    expect(atOnce.stderr).toMatch(/mine.md:14: the target "goal" is passed with nothing changed/);

    const never = await check(COPY + when() + target('1GiB', 'copy.size<1GiB'));
    expect(never.code).toBe(0);
    expect(never.stderr).toMatch(/Warning: .*mine.md:14: no setting that was tried passes the target "goal"/);
  });

  it('needs no text for a run that ends corrupt away from its fallback', async () => {
    const { code, stderr } = await check(`::run{id=own experiment=peer-verify gpus=0,1}

:::when{run=own outcome=all-arrive,nothing-claimed assumes="own.wrongPaths=0"}
All is well.
:::`);
    expect([code, stderr.includes('Warning')]).toEqual([0, false]);
  });
});

describe('content that passed before there was a sweep', () => {
  it('gets warnings, and still passes', async () => {
    const { code, stdout, stderr } = await check(COPY + when('', 'It used {{ copy.shareOfRating }}.'));
    expect(code).toBe(0);
    expect(stderr).toMatch(/Warning: .*mine.md:11: this cites copy.shareOfRating/);
    expect(stdout).toContain('All in order, but for the warnings above.');
  });

  it('passes, as the release’s own lesson does', async () => {
    const { code, stderr } = await lanelab([
      'check',
      '--content',
      join(root, 'tests/release/pinned/51230c7/content'),
    ]);
    expect(code).toBe(0);
    expect(stderr).toMatch(
      /Warning: .*every-directive.md:\d+: the target "most" is passed with nothing changed/,
    );
  }, 180_000);

  it('is only warned of a built-in lesson that does not fit its machine', async () => {
    const unread = builtInText('single-gpu-desktop').replace(/^ +link: .*\n/m, '');
    const { code, stderr } = await checkFolder(
      { 'machines/unread.yaml': unread },
      '--lesson',
      'pinned-memory',
    );
    expect(code).toBe(0);
    expect(stderr).toMatch(
      /Warning: .*pinned-memory.md:\d+: this cites machine.routeCeiling, .*: on unread\n/,
    );
  });
});

it('refuses a lesson that is not there', async () => {
  expect(await lanelab(['check', '--lesson', 'lames'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"lames"'),
  });
});
