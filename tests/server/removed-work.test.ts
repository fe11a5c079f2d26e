// Work in a lesson, or at a step, that the course no longer has.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { parseCsv } from '../release/csv';
import { serveClass } from '../support/class';
import { folderOf, lessonText } from '../support/content';
import { moves, roomLesson } from '../support/room-lesson';

const SLOW = { timeout: 30_000 };
const NOTE = 'This step is no longer in the course.';
let lab, content, ada, late, before;

const get = async (member, path) => (await member.send('GET', path)).body;
const csvRows = async (student) =>
  parseCsv(await get(lab.instructor, '/class/export')).filter((row) => row.student === student);
const answersIn = (rows) =>
  rows.map(({ lesson, step, kind, answer, hints }) => ({ lesson, step, kind, answer, hints }));

beforeAll(async () => {
  content = folderOf({ 'lessons/room.md': roomLesson() });
  lab = await serveClass({ args: ['--content', content] });
  [ada, late] = await Promise.all(['Ada', 'Late'].map(lab.student));
  const student = moves(ada);
  await student.guess(5);
  await student.run();
  await student.hint('why');
  await student.answer('why', 0);

  await lab.instructor.send('POST', '/class/runs', { lesson: 'room', id: 'copy' });
  const classRun = async () => (await get(lab.instructor, '/class?lesson=room')).steps[1].classRun;
  await vi.waitUntil(async () => (await classRun()).state === 'done', SLOW);
  before = { rows: await csvRows('Ada'), report: (await get(ada, '/report')).lessons[0] };
}, 120_000);
afterAll(() => lab.stop());

async function expectAllKept(lessonFields) {
  expect(before.rows.map(({ step }) => step)).toEqual(['guess', 'copy', 'why']);
  const rows = await csvRows('Ada');
  expect(answersIn(rows)).toEqual(answersIn(before.rows));
  for (const { notes } of rows) expect(notes).toContain(NOTE);

  const { lessons } = await get(ada, '/report');
  const [guess, , question] = before.report.entries;
  expect(lessons).toMatchObject([{ id: 'room', ...lessonFields }]);
  expect(lessons[0].entries).toMatchObject([
    { prompt: guess.prompt, detail: guess.detail, removed: true },
    { kind: 'run', removed: true },
    { prompt: question.prompt, answer: 'The link', removed: true },
  ]);
  expect((await get(late, '/report')).lessons, 'a class run that they never guessed at').toEqual([]);
}

it('keeps the work at steps that an edit has taken out', async () => {
  writeFileSync(join(content, 'lessons/room.md'), lessonText('Nothing to do.'));
  await expect.poll(async () => (await get(lab.instructor, '/class?lesson=room')).steps, SLOW).toEqual([]);
  await expectAllKept({ title: 'Mine' });
});

it('keeps the work in a lesson that has been renamed', async () => {
  renameSync(join(content, 'lessons/room.md'), join(content, 'lessons/hall.md'));
  await expect.poll(async () => (await lab.instructor.send('GET', '/lessons/hall')).status, SLOW).toBe(200);
  await expectAllKept({ title: 'room (no longer in the course)', removed: true });
});

it('keeps work that was stored without its wording, and takes no paper or mystery for a lesson', async () => {
  const { id } = (await get(lab.instructor, '/class')).roster.find(({ nickname }) => nickname === 'Late');
  const database = new Sqlite(join(lab.data, 'lanelab.db'));
  const insert = database.prepare('INSERT INTO guesses (learner, lesson, action, value) VALUES (?, ?, ?, ?)');
  for (const lesson of ['old', 'week-1~lanes', 'mystery-4']) insert.run([id, lesson, 'first', 12]);
  database.close();
  expect(await csvRows('Late')).toMatchObject([{ lesson: 'old', step: 'first', answer: '12', notes: NOTE }]);
});
