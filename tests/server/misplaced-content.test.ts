// Content that is saved where the lab does not look for it is named.
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { builtInContent, root } from '../../server/basics/paths';
import { misplacedFiles } from '../../server/content/misplaced';
import { releaseOf } from '../release/releases';
import { folderOf, lessonText } from '../support/content';
import { lanelab } from '../support/lab';
import { builtInText } from '../support/machines';

const release = releaseOf('51230c7');
const LESSON = lessonText('Words.');
const MACHINE = builtInText('teaching-rig');
const RECORDING = readFileSync(release.recording, 'utf8');
const PLAN = 'version: 1\ntitle: Hour\nsteps:\n- { minutes: 5, activity: Join }\n';
const AS_NOTEPAD_SAVES = Buffer.from(`\ufeff${LESSON.replaceAll('\n', '\r\n')}`, 'utf16le');

it.each([
  ['mine.md', 'lessons/mine.md', LESSON],
  ['My Lesson.md', 'lessons/my-lesson.md', LESSON.replace('minutes', 'minuets')],
  ['lesson/mine.md', 'lessons/mine.md', LESSON],
  ['lessons/week-1/mine.md', 'lessons/mine.md', LESSON],
  ['course/week-1/lessons/mine.md', 'lessons/mine.md', LESSON],
  ['plans/mine.md', 'lessons/mine.md', LESSON],
  ['lessons/mine.markdown', 'lessons/mine.md', LESSON],
  ['lessons/mine.txt', 'lessons/mine.md', LESSON],
  ['lessons/mine.md.txt', 'lessons/mine.md', AS_NOTEPAD_SAVES],
  ['lessons/mine', 'lessons/mine.md', LESSON],
  ['rig.yaml', 'machines/rig.yaml', MACHINE],
  ['machine/rig.yml', 'machines/rig.yaml', MACHINE],
  ['machines/rig.yaml.txt', 'machines/rig.yaml', MACHINE.replaceAll('\n', '\r\n')],
  ['lessons/hour.yaml', 'plans/hour.yaml', PLAN],
  ['machines/mine.json', 'recordings/mine.json', RECORDING],
  ['course.yml', 'course.yaml', 'version: 1\nmodules: []\n'],
  ['lessons/glossary.yaml', 'glossary.yaml', 'version: 1\nterms: {}\n'],
])('names %s, and says that it belongs at %s', (file, place, text) => {
  const folder = folderOf({ [file]: text });
  const [problem, ...others] = misplacedFiles(folder);
  expect(problem).toContain(`${join(folder, file)}: this is a`);
  expect(problem).toContain(`Save it as ${join(folder, place)},`);
  expect(others).toEqual([]);
});

it.runIf(process.platform === 'linux')('names a lesson in Lessons/, where that is another folder', () => {
  expect(misplacedFiles(folderOf({ 'Lessons/mine.md': LESSON }))).toEqual([
    expect.stringMatching(/Lessons\/mine.md: this is a lesson/),
  ]);
});

it('says so when --content names the lessons folder itself', () => {
  const folder = folderOf({ 'lessons/mine.md': LESSON });
  expect(misplacedFiles(join(folder, 'lessons'))).toEqual([
    expect.stringContaining(`--content names the lessons folder itself. Give it the folder above, ${folder}`),
  ]);
});

it('knows every built-in lesson, machine, plan and recording for what it is', () => {
  for (const subfolder of ['lessons', 'machines', 'plans', 'recordings']) {
    const folder = join(builtInContent, subfolder);
    const count = readdirSync(folder).length;
    const named = misplacedFiles(folder);
    if (count > 10) expect(named.at(-1)).toContain(`${count} files in all`);
    else expect(named).toHaveLength(count);
  }
});

it('leaves alone what is no content, is set aside, or is loaded through a link', () => {
  const folder = folderOf({
    'README.md': `# My course\n\n\`\`\`yaml\n${PLAN}\`\`\`\n\n${LESSON}`,
    'notes.txt': `Try this:\n\n${PLAN}`,
    'slides/talk.md': '---\ntitle: Talk\nsummary: Slides.\nversion: 2\n---\nWords.\n',
    'compose.yaml': 'version: "3"\nservices: {}\n',
    'package.json': '{ "version": "1" }',
    'a-program': Buffer.from([0x7f, 0xff, 0, 1]),
    'class-a/rehearsal.json': RECORDING,
    '_drafts/next.md': LESSON,
    '.git/old.md': LESSON,
    'lessons/_later.md': LESSON,
    'sources/linked.md': LESSON,
  });
  symlinkSync(join(folder, 'sources/linked.md'), join(folder, 'lessons/linked.md'));
  symlinkSync(folder, join(folder, 'loop'));
  for (const sound of [folder, release.content, builtInContent, join(root, 'docs')])
    expect(misplacedFiles(sound)).toEqual([]);
});

it('lets check pass a folder with a README, and warn of text that its YAML drops', async () => {
  const folder = folderOf({ 'README.md': '# Mine\n', 'plans/a.yaml': PLAN.replace('Hour', 'Lab #2') });
  expect(await lanelab(['check', '--content', folder])).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Warning: .*a.yaml:2: /),
  });
});

it('fails check, ahead of the problems that it causes, and no other command', async () => {
  const plan = 'version: 1\ntitle: Hour\nsteps:\n  - { minutes: 5, lesson: mine }\n';
  expect(
    await lanelab(['check', '--content', folderOf({ 'mine.md': LESSON, 'plans/a.yaml': plan })]),
  ).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/mine.md: this is a lesson.*\n.*a.yaml:4: /),
    json: false,
  });
  const folder = folderOf({ 'mine.md': LESSON });
  expect(await lanelab(['check', '--content', folder])).toMatchObject({ code: 2, stdout: '' });
  expect(await lanelab(['list', '--content', folder])).toMatchObject({ code: 0 });
});
