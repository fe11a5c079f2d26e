// What the dashboard and the projector are told of a class's runs, guesses and answers.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { builtInContent } from '../../server/basics/paths';
import { serveClass } from '../support/class';
import { folderOf, lessonText } from '../support/content';
import { moves, roomLesson } from '../support/room-lesson';
import { standInEnv } from '../support/stand-in';
import { suiteNeeding } from '../support/tools';

const SLOW = { timeout: 30_000 };
const BAD_RUNS = lessonText(`::run{id=foreseen experiment=peer-verify on=dual-4090}

:::when{run=foreseen outcome=corrupt,hung}
As feared.
:::

::run{id=unforeseen experiment=peer-verify on=dual-4090}`);
const content = () =>
  folderOf({
    'lessons/room.md': roomLesson(),
    'lessons/shared.md': roomLesson(),
    'lessons/bad.md': BAD_RUNS,
  });

async function tally({ instructor }, lesson, step) {
  const { steps } = (await instructor.send('GET', `/class/projection?lesson=${lesson}`)).body;
  return steps.find(({ id }) => id === step);
}

async function runForClass(lab, lesson, id) {
  await lab.instructor.send('POST', '/class/runs', { lesson, id });
  await expect.poll(() => tally(lab, lesson, id), SLOW).toMatchObject({ classRun: { state: 'done' } });
  return tally(lab, lesson, id);
}

describe('a class on simulated machines', () => {
  let lab, students;
  beforeAll(async () => {
    lab = await serveClass({ args: ['--content', content()] });
    await lab.instructor.send('PUT', '/machines/selected', { id: 'teaching-rig' });
    students = await Promise.all(['Ada', 'Bo', 'Cy', 'Di'].map(lab.student));
  });
  afterAll(() => lab.stop());

  it('counts a run for the class as done only by those who have guessed', async () => {
    await moves(students[0], 'shared').guess();
    expect(await runForClass(lab, 'shared', 'copy')).toMatchObject({
      done: 1,
      yetToGuess: 3,
      classRun: { status: 'ok', counts: true, source: 'simulated on Teaching rig' },
    });
    await moves(students[1], 'shared').guess();
    expect(await tally(lab, 'shared', 'copy')).toMatchObject({ done: 2, yetToGuess: 2 });
    expect((await tally(lab, 'shared', 'guess')).ownResults).toEqual([]);
  });

  it('says that a run for the class went wrong, and whether students go on from it', async () => {
    const wentWrong = { status: expect.stringMatching(/corrupt|hung/), reason: expect.stringMatching(/\w/) };
    expect(await runForClass(lab, 'bad', 'unforeseen')).toMatchObject({
      done: 0,
      classRun: { ...wentWrong, counts: false },
    });
    expect(await runForClass(lab, 'bad', 'foreseen')).toMatchObject({
      done: 4,
      classRun: { ...wentWrong, counts: true },
    });
  });

  it('gives the students’ own results machine by machine, and no name that a student chose', async () => {
    const rig = readFileSync(join(builtInContent, 'machines/teaching-rig.yaml'), 'utf8');
    const text = rig.replace(/^name: .*/m, 'name: Di’s tower');
    const own = (await students[3].send('POST', '/machines', { text })).body.id;
    const rates = [];
    for (const [index, id] of ['teaching-rig', 'teaching-rig', 'dual-4090', own].entries()) {
      await students[index].send('PUT', '/machines/selected', { id });
      await moves(students[index]).guess();
      rates.push((await moves(students[index]).run(id)).facts.copyRate.value);
    }
    const guess = await tally(lab, 'room', 'guess');
    expect(guess.actual).toBeUndefined();
    expect(guess.ownResults[0]).toEqual({ source: 'simulated on Teaching rig', values: rates.slice(0, 2) });
    expect(guess.ownResults.slice(1)).toEqual(
      expect.arrayContaining([
        { source: expect.stringContaining('4090'), values: [rates[2]] },
        { source: 'simulated on a student’s own machine', values: [rates[3]] },
      ]),
    );
  });

  it('gives a question’s choices by first tries, and its answer with the figures on show', async () => {
    const [ada, bo] = students.map((student) => moves(student));
    await ada.answer('why', 0);
    await ada.answer('why', 1);
    await bo.answer('why', 0);
    expect((await tally(lab, 'room', 'why')).choices).toEqual([
      { label: 'The link', right: false, students: 2 },
      { label: 'The memory', right: true, students: 0 },
    ]);
    expect(await tally(lab, 'room', 'fixed')).toMatchObject({
      solution: expect.stringMatching(/^250.ms$/),
      solutionVaries: false,
    });

    const { prompt, solution, solutionVaries, figures } = await tally(lab, 'room', 'twice');
    expect(parseFloat(solution) / parseFloat(prompt.split('twice ')[1])).toBeCloseTo(2, 1);
    expect(solutionVaries).toBe(true);
    expect(figures).toBe('The figures are one student’s, simulated on Teaching rig.');
  });
});

suiteNeeding(['addon', 'standIn', 'prlimit'], 'a class on GPUs', () => {
  let lab, student;
  const set = (settings) => lab.instructor.send('PATCH', '/class', settings);
  const dashboard = async () => (await lab.instructor.send('GET', '/class')).body;
  beforeAll(async () => {
    lab = await serveClass({ args: ['--content', content()], env: { ...standInEnv, STAND_IN_GPUS: '2' } });
    student = await lab.student('Ada');
    await set({ paused: true });
  });
  afterAll(() => lab.stop());

  it('queues a run for the class once however often it is asked for, and counts only students in it', async () => {
    const press = () => lab.instructor.send('POST', '/class/runs', { lesson: 'room', id: 'copy' });
    expect((await Promise.all([press(), press(), press()])).map(({ status }) => status)).toEqual([
      202, 202, 202,
    ]);
    const { queue } = await dashboard();
    expect(queue).toMatchObject([{ learners: ['Ada'], instructor: true }]);
    expect((await tally(lab, 'room', 'copy')).classRun).toEqual({ state: 'queued', paused: true });

    await lab.instructor.send('DELETE', `/class/runs/${queue[0].id}`);
    expect((await tally(lab, 'room', 'copy')).classRun).toMatchObject({ status: 'cancelled', counts: false });
    const again = (await press()).body.queue;
    expect(again).toHaveLength(1);
    await lab.instructor.send('DELETE', `/class/runs/${again[0].id}`);
  });

  it('does nothing of a change that is refused, or that a full disk cannot store', async () => {
    const id = await student.start({ experiment: 'timing' });
    const state = async () => [await dashboard(), (await student.send('GET', `/runs/${id}`)).body];
    const before = await state();
    expect(before[1]).toMatchObject({ state: 'queued', paused: true });
    expect((await set({ paused: false, gpus: [9] })).status).toBe(400);

    const limit = (bytes) => execFileSync('prlimit', [`--pid=${lab.pid}`, `--fsize=${bytes}:unlimited`]);
    limit(statSync(join(lab.data, 'lanelab.db-wal')).size);
    const changes = { paused: false, closed: true, programsOnGpus: true, plan: 'three-hours', gpus: [1] };
    for (const [name, value] of Object.entries(changes))
      expect((await set({ [name]: value })).body.error.code, name).toBe('not-saved');
    limit('unlimited');
    expect(await state()).toEqual(before);

    await set({ paused: false });
    expect((await student.until(id, 'done')).result.status).toBe('ok');
  });
});
