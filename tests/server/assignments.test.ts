// Setting work, doing it and marking it, over HTTP.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { choiceId, inHours, makeCopyRun, ok, QUIZ, serveQuiz } from '../support/assignment';
import { freePort } from '../support/class';
import { ANOTHER_RIGHT, STARTER } from '../support/exercise';
import { client } from '../support/lab';
import { storedRows } from '../support/stored';

const RATE = [{ lesson: 'quiz', step: 'rate', points: 3 }];
const NARROW = [{ lesson: 'quiz', step: 'narrow', points: 2 }];

const stepsOf = ({ lesson }) =>
  lesson.blocks.flatMap(({ kind, id }) => (kind === 'heading' ? [] : (id ?? [])));
const refusal = async (who, ...request) => (await who.send(...request)).body.error;

async function choose(student, homework, words) {
  const path = homework.paper('quiz');
  return ok(student, 'POST', `${path}/narrow/answer`, { response: await choiceId(student, path, words) });
}

describe('assignments', { timeout: 120_000 }, () => {
  let lab;
  beforeAll(async () => (lab = await serveQuiz()));
  afterAll(() => lab.stop());
  afterEach(async () => {
    const { assignments } = await ok(lab.instructor, 'GET', '/class/gradebook');
    for (const { id } of assignments) await ok(lab.instructor, 'DELETE', `/class/assignments/${id}`);
  });

  it.each([
    [{ due: '2031-05-01T12:00' }, /with its zone/],
    [{ due: '2020-01-01T00:00:00Z' }, /has passed/],
    [{ title: ' \u200b ' }, /a letter or a digit/],
    [{ title: 'Total' }, /another column/],
    [{ tries: 0 }, /tries/],
    [{ items: [] }, /at least one/],
    [{ items: [{ lesson: 'nothing' }] }, /no lesson called "nothing"/],
    [{ items: [{ lesson: 'quiz', step: 'guess' }] }, /no question "guess".*rate, large, narrow/],
    [{ items: [{ lesson: 'quiz', points: -1 }] }, /points/],
  ])('refuses %j, and says why', async (given, message) => {
    await expect(lab.set(RATE, given)).rejects.toThrow(message);
  });

  it('refuses a second of the same title, and warns of one with the same questions', async () => {
    await lab.set(RATE, { title: 'Week 1' });
    await expect(lab.set(NARROW, { title: 'week 1' })).rejects.toThrow('Another assignment has that title');
    expect((await lab.set([{ lesson: 'quiz' }])).warnings).toEqual([
      expect.stringContaining('“Week 1” has some of'),
    ]);
  });

  it('warns where a starter holds an earlier solution that is to be withheld', async () => {
    const homework = await lab.set([{ lesson: 'write-jacobi' }], { withhold: 'answers' });
    expect(homework.warnings[0]).toMatch(/^The starter of .* holds much of the solution of/);
    expect((await homework.change({ withhold: 'nothing' })).warnings).toEqual([]);
  });

  it('warns both assignments where one’s starter holds the other’s withheld solution', async () => {
    const first = await lab.set([{ lesson: 'write-jacobi', step: 'split' }], { withhold: 'feedback' });
    const second = await lab.set([{ lesson: 'write-jacobi', step: 'swap' }]);
    expect(first.warnings).toEqual([]);
    expect(second.warnings).toEqual([expect.stringContaining(`which “${first.title}” withholds`)]);
    expect((await first.change({})).warnings).toEqual(second.warnings);
  });

  it('keeps a changed mark’s share when the points change, and lets a comment stand alone', async () => {
    const kim = await lab.student('Kim');
    const homework = await lab.set(NARROW);
    const mark = `${(await homework.gradeOf('Kim')).path}/marks/quiz/narrow`;
    await ok(lab.instructor, 'PUT', mark, { comment: 'Do try it.' });
    await choose(kim, homework, 'Four');
    expect((await homework.gradeOf('Kim')).marks).toMatchObject([{ points: 2, comment: 'Do try it.' }]);
    await ok(lab.instructor, 'PUT', mark, { points: 1 });
    await homework.change({ items: [{ ...NARROW[0], points: 10 }] });
    expect((await homework.gradeOf('Kim')).marks).toMatchObject([{ points: 5, automatic: 10 }]);
  });

  it('shows the instructor a question that was skipped, and lets them reopen it', async () => {
    const lee = await lab.student('Lee');
    const homework = await lab.set(NARROW);
    await ok(lee, 'POST', `${homework.paper('quiz')}/narrow/hand-in`);
    await expect(choose(lee, homework, 'Four')).rejects.toThrow('already answered');
    const { path } = await homework.gradeOf('Lee');
    expect((await ok(lab.instructor, 'GET', path)).questions).toMatchObject([
      { mark: { handedIn: true }, prompt: '<p>Which is the narrowest?</p>', solution: 'Four lanes' },
    ]);
    await ok(lab.instructor, 'DELETE', `${path}/hand-ins/quiz/narrow`);
    expect((await choose(lee, homework, 'Four')).standings.narrow.mark.points).toBe(2);
  });

  it('gives a paper just the exercises that were set, as far as the first open question', async () => {
    const ada = await lab.student('Ada');
    const homework = await lab.set([...NARROW, { lesson: 'quiz', step: 'limit' }]);
    const path = homework.paper('quiz');
    const page = await ok(ada, 'GET', path);
    expect([stepsOf(page), page.paper.partOf]).toEqual([['narrow'], 'quiz']);
    expect((await refusal(ada, 'POST', `${path}/limit/answer`, { response: 'gpu3' })).code).toBe('locked');
    expect((await refusal(ada, 'POST', `${path}/paths/answer`, { response: 'PIX' })).code).toBe('not-found');
    await choose(ada, homework, 'Four');
    expect(stepsOf(await ok(ada, 'GET', path))).toEqual(['narrow', 'limit']);
  });

  it('gives each student a machine of their own, on which a neighbour’s number is wrong', async () => {
    const bo = await lab.student('Bo');
    const cy = await lab.student('Cy');
    const homework = await lab.set(RATE);
    const path = homework.paper('quiz');
    const bos = await makeCopyRun(bo, path);
    const cys = await makeCopyRun(cy, path);
    const verdictOf = async (student, response) =>
      (await ok(student, 'POST', `${path}/rate/answer`, { response })).attempts.rate.at(-1).verdict;
    expect([await verdictOf(bo, bos), await verdictOf(cy, bos), await verdictOf(cy, cys)]).toEqual([
      'right',
      'wrong',
      'right',
    ]);
    const grade = await homework.gradeOf('Cy');
    expect(grade.marks).toMatchObject([{ status: 'right', points: 3, tries: 2 }]);
    expect(await ok(lab.instructor, 'POST', `${grade.path}/reproduce`)).toEqual({
      checked: 1,
      differences: [],
    });
  });

  it('takes a paper’s run only on the student’s machine, with the settings on offer', async () => {
    const di = await lab.student('Di');
    const homework = await lab.set(RATE);
    await makeCopyRun(di, homework.paper('quiz'));
    const { lesson, paper } = await ok(di, 'GET', homework.paper('quiz'));
    const { experiment, params } = lesson.blocks.find(({ id }) => id === 'copy');
    const run = {
      experiment,
      params,
      machine: paper.machine.id,
      exercise: { lesson: lesson.id, id: 'copy' },
    };
    for (const machine of ['teaching-rig', 'local'])
      expect((await refusal(di, 'POST', '/runs', { ...run, machine })).message).toContain(paper.machine.id);
    const otherMethod = { ...run, params: { ...params, methods: ['kernel'] } };
    expect((await refusal(di, 'POST', '/runs', otherMethod)).message).toContain('own methods');
    expect(await di.run({ ...run, params: { ...params, size: '32MiB' } })).toMatchObject({
      source: 'simulated',
    });
  });

  it('counts tries, but not an answer that is sent twice, and then shows the answer for no points', async () => {
    const ed = await lab.student('Ed');
    const homework = await lab.set(NARROW);
    await choose(ed, homework, 'Eight');
    expect((await choose(ed, homework, 'Eight')).standings.narrow).toMatchObject({
      triesLeft: 1,
      closed: false,
    });
    expect((await choose(ed, homework, 'Sixteen')).standings.narrow).toMatchObject({
      triesLeft: 0,
      closed: true,
    });
    await expect(choose(ed, homework, 'Four')).rejects.toThrow('used all your tries');
    const { attempts } = await ok(ed, 'POST', `${homework.paper('quiz')}/narrow/reveal`);
    expect(attempts.narrow.at(-1).solutionText).toBe('Four lanes');
    expect((await homework.gradeOf('Ed')).marks).toMatchObject([{ status: 'wrong', points: 0, tries: 2 }]);
  });

  it('counts the last answer while feedback is withheld, even after a right one', async () => {
    const flo = await lab.student('Flo');
    const homework = await lab.set(NARROW, { withhold: 'feedback', tries: 3 });
    await choose(flo, homework, 'Four');
    await choose(flo, homework, 'Eight');
    const { questions } = await ok(lab.instructor, 'GET', (await homework.gradeOf('Flo')).path);
    expect(questions).toMatchObject([{ mark: { status: 'wrong' }, solution: 'Four lanes' }]);
    await homework.change({ due: inHours(0) });
    const { work } = await ok(flo, 'GET', homework.paper('quiz'));
    expect(work.attempts.narrow.map(({ verdict }) => verdict)).toEqual(['withheld', 'wrong']);
    expect(work.standings.narrow).toMatchObject({ closed: false, mark: { points: 0 } });
  });

  it('stops the ordinary lesson at a question that is set, for as long as it could help', async () => {
    const gus = await lab.student('Gus');
    const homework = await lab.set(NARROW);
    const stopped = await ok(gus, 'GET', '/lessons/quiz');
    expect(stepsOf(stopped)).toEqual(['guess', 'copy', 'rate', 'large']);
    expect(stopped.stopsFor).toMatchObject({ title: homework.title, paper: `${homework.id}~quiz` });
    expect((await refusal(gus, 'POST', '/lessons/quiz/narrow/answer', { response: 0 })).message).toContain(
      homework.title,
    );
    expect((await ok(lab.instructor, 'GET', '/lessons/quiz')).stopsFor).toBeUndefined();
    await choose(gus, homework, 'Four');
    expect(stepsOf(await ok(gus, 'GET', '/lessons/quiz'))).toContain('cheap');
  });

  it('gives a late answer nothing until the deadline is extended past it', async () => {
    const hal = await lab.student('Hal');
    const homework = await lab.set(NARROW);
    await homework.change({ due: inHours(-1) });
    await choose(hal, homework, 'Four');
    const late = await homework.gradeOf('Hal');
    expect(late).toMatchObject({ points: 0, late: true, marks: [{ status: 'late', lateTries: 1 }] });

    const extend = (due) => lab.instructor.send('PUT', `${late.path}/extension`, { due });
    expect((await extend(inHours(-2))).body.error.message).toMatch(/must end after/);
    expect((await extend(inHours(2))).body.grade).toMatchObject({ points: 2, late: false, extended: true });
    expect((await ok(hal, 'GET', '/assignments')).assignments).toMatchObject([{ pastDue: false, earned: 2 }]);
    expect((await extend(null)).body.grade).toMatchObject({ points: 0, extended: false });
  });

  it('tells a page when the due time passes', async () => {
    const ivy = await lab.student('Ivy');
    const homework = await lab.set(NARROW, { withhold: 'feedback' });
    await choose(ivy, homework, 'Four');
    const news = ivy.stream('/news');
    const first = news.next();
    await expect
      .poll(async () => (await ok(lab.instructor, 'GET', '/class')).roster.at(-1).online)
      .toBe(true);
    await homework.change({ due: inHours(3 / 3600) });
    await first;
    const earned = async () => (await ok(ivy, 'GET', '/assignments')).assignments[0].earned;
    while ((await earned()) === undefined) expect((await news.next()).value).toEqual({ type: 'assignments' });
    expect(await earned()).toBe(2);
    await news.return();
  });

  it('lets the instructor read code and change a mark, and gives both as CSV', async () => {
    const jo = await lab.student('=Jo, "the" coder');
    const homework = await lab.set([{ lesson: 'mine', points: 5 }, ...NARROW], { title: 'Lab 1' });
    const move = `${homework.paper('mine')}/move`;
    await ok(jo, 'POST', `${move}/answer`, { response: 'check' });
    await ok(jo, 'PUT', `${move}/draft`, { text: ANOTHER_RIGHT });
    await choose(jo, homework, 'Four');

    const { path } = await homework.gradeOf('=Jo, "the" coder');
    const [program] = (await ok(lab.instructor, 'GET', path)).questions;
    expect(program).toMatchObject({ attempts: [{ code: STARTER, verdict: 'wrong' }], draft: ANOTHER_RIGHT });
    expect(await ok(lab.instructor, 'POST', `${path}/reproduce`)).toEqual({ checked: 2, differences: [] });

    const mark = `${path}/marks/mine/move`;
    expect((await refusal(lab.instructor, 'PUT', mark, { points: 6 })).message).toContain('worth 5');
    await ok(lab.instructor, 'PUT', mark, { points: 2.5, comment: 'Your draft was right.' });
    const { work } = await ok(jo, 'GET', homework.paper('mine'));
    expect(work.standings.move.mark).toMatchObject({ points: 2.5, comment: 'Your draft was right.' });

    const rows = parse(await ok(lab.instructor, 'GET', '/class/gradebook?format=csv'), {
      columns: true,
      bom: true,
    });
    expect(rows).toHaveLength((await ok(lab.instructor, 'GET', '/class')).students);
    expect(rows.at(-1)).toEqual({
      student: `'=Jo, "the" coder`,
      student_id: '',
      email: '',
      total: '4.5',
      'Lab 1': '4.5',
      'Lab 1: mine/move': '2.5',
      'Lab 1: quiz/narrow': '2',
      'Lab 1: late': 'no',
      'Lab 1: extended_to': '',
      'Lab 1: comments': 'mine/move: Your draft was right.',
    });
    expect((await ok(lab.instructor, 'DELETE', mark)).grade.points).toBe(2);
  });
});

describe('a mark', { timeout: 120_000 }, () => {
  it('outlasts an edit of the key, a renamed lesson and a restart', async () => {
    let lab = await serveQuiz({ port: await freePort() });
    try {
      const ada = await lab.student('Ada');
      const bo = await lab.student('Bo');
      const homework = await lab.set(NARROW);
      await choose(ada, homework, 'Four');
      const { path } = await homework.gradeOf('Ada');
      const edited = async () => (await ok(lab.instructor, 'GET', path)).assignment.edited;

      const file = join(lab.content, 'lessons/quiz.md');
      writeFileSync(file, QUIZ.replace('[x] Four', '[ ] Four').replace('[ ] Eight', '[x] Eight'));
      await expect.poll(edited, { timeout: 30_000 }).toEqual(['quiz']);
      expect((await ok(lab.instructor, 'POST', `${path}/reproduce`)).differences).toEqual([]);
      await homework.change({ takeEdits: true });
      expect((await ok(lab.instructor, 'POST', `${path}/reproduce`)).differences).toMatchObject([
        { step: 'narrow', difference: 'It was marked right, and is now wrong.' },
      ]);

      const withKeyEdited = readFileSync(file, 'utf8');
      writeFileSync(file, QUIZ.replace('id=narrow', 'id=other').replace('Which is the', 'Pick the'));
      await expect
        .poll(async () => stepsOf(await ok(bo, 'GET', '/lessons/quiz')), { interval: 300, timeout: 30_000 })
        .toEqual(['guess', 'copy']);

      await lab.stop();
      writeFileSync(file, withKeyEdited);
      renameSync(file, join(lab.content, 'lessons/renamed.md'));
      lab = await serveQuiz({ content: lab.content, data: lab.data, port: new URL(lab.url).port });
      expect((await ok(bo, 'GET', '/lessons/renamed')).stopsFor.assignment).toBe(homework.id);
      await choose(bo, homework, 'Eight');
      const { students } = await ok(lab.instructor, 'GET', '/class/gradebook');
      expect(students.map(({ total }) => total)).toEqual([2, 2]);
    } finally {
      await lab.stop();
    }
  });

  it('is given after a crash to an answer that was waiting, as of when it was sent', async () => {
    let lab = await serveQuiz();
    try {
      const ada = await lab.student('Ada');
      const homework = await lab.set([{ lesson: 'mine' }]);
      const move = `${homework.paper('mine')}/move`;
      await ok(ada, 'PUT', `${move}/draft`, { text: ANOTHER_RIGHT });
      const sending = ada.send('POST', `${move}/answer`, { response: 'check' }).catch(() => 'lost');
      const waiting = () => storedRows(lab.data, 'SELECT id FROM unmarked_answers');
      await expect.poll(waiting, { interval: 10, timeout: 30_000 }).toHaveLength(1);
      await homework.change({ due: inHours(0) });
      await lab.stop('SIGKILL');
      await sending;

      lab = await serveQuiz({ content: lab.content, data: lab.data });
      const standing = async () =>
        (await ok(client(lab.url, ada.cookie()), 'GET', homework.paper('mine'))).work.standings.move;
      await expect
        .poll(standing, { interval: 500, timeout: 90_000 })
        .toMatchObject({ triesLeft: 1, mark: { points: 1, late: false } });
      expect(waiting()).toEqual([]);
    } finally {
      await lab.stop();
    }
  });
});
