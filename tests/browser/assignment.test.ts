// A whole course, through the pages. Each test carries on from the one before it.
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { downloadedText, isAccessible, launch, openPage, see } from '../support/browser';
import { serveClass } from '../support/class';
import { ANOTHER_RIGHT, COPIES_TWICE, SECRET } from '../support/exercise';
import {
  button,
  COMPILING,
  confirming,
  EXPLANATION,
  giveChoice,
  giveNumber,
  homeworkFolder,
  question,
  RIGHT_CHOICE,
  submitProgram,
  workOutRate,
  WRONG_CHOICE,
} from '../support/homework';
import { suiteNeeding } from '../support/tools';

const ROSTER = [
  '\uFEFFFirst name,Last name,ID number,Email address',
  'Ada,Byron,001,ada@example.org',
  'Ben,<b>Bold</b>,002,ben@example.org',
  'Zoë,Clark,003,zoe@example.org',
  '',
].join('\r\n');
const ADA = 'Ada Byron';
const BEN = 'Ben <b>Bold</b>';
const ZOE = 'Zoë Clark';
const MARKUP = '// <img src=x onerror=alert(1)>';
const COMMENT = 'Right sum, but one copy "too many" <i>here</i>.';

/** The instructor's clocks are five and a half hours ahead of UTC, all year. */
const TEACHERS_ZONE = 'Asia/Kolkata';
const inTeachersZone = (time) => new Date(time + 5.5 * 3600_000).toISOString().replace(/(:00)?\.000Z$/, '');

suiteNeeding(['chromium'], 'a course with an assignment', () => {
  let browser, lab, teacher, ada, ben, zoe, adasRate;
  beforeAll(async () => {
    [browser, lab] = await Promise.all([launch(), serveClass({ args: ['--content', homeworkFolder()] })]);
    teacher = await openPage(browser, { timezoneId: TEACHERS_ZONE });
    [ada, ben, zoe] = await Promise.all([ADA, BEN, ZOE].map(() => openPage(browser, { timezoneId: 'UTC' })));
  });
  afterAll(async () => {
    await browser.close();
    await lab.stop();
    expect([teacher, ada, ben, zoe].flatMap(({ troubles }) => troubles)).toEqual([]);
  });

  const gradebook = () => teacher.getByRole('region', { name: 'Gradebook' });
  const form = () => teacher.locator('assignment-form');
  const reply = (page, kind) => question(page, kind).locator('.reply');

  async function staysAccessible(page) {
    await isAccessible(page);
    await page.setViewportSize({ width: 1280, height: 900 });
  }

  async function openPaper(page) {
    await page.getByRole('group', { name: 'Week 1' }).getByRole('link', { name: 'Mine' }).click();
    await see(page.getByText('Assignment · Week 1')).toBeVisible();
  }

  async function openSubmission(name) {
    await gradebook().getByRole('link', { name }).click();
    await see(teacher.getByRole('heading', { level: 1 })).toHaveText(name);
  }

  /** The rows of the page's table, each as the text of its cells. */
  const rowsOnPage = () =>
    gradebook()
      .locator('tbody tr')
      .evaluateAll((rows) =>
        rows.map((row) => [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, ' ').trim())),
      );

  async function rowsInJson() {
    const { students } = await (await teacher.request.get(`${lab.url}/api/class/gradebook`)).json();
    return students.map(({ name, total, grades: [{ late, extended, marks }] }) => ({
      name,
      total,
      late,
      extended,
      marks: marks.map(({ status, points, tries }) => `${status} ${points} in ${tries}`),
    }));
  }

  const rowsInCsv = async () =>
    parse(await downloadedText(gradebook().getByRole('link', { name: 'as CSV' })), { bom: true });

  it('imports a roster, and each student comes in by their own link', async () => {
    await teacher.goto(lab.instructorLink);
    await button(teacher, 'Import a roster').click();
    const file = { name: 'roster.csv', mimeType: 'text/csv', buffer: Buffer.from(ROSTER) };
    await teacher.getByLabel('Choose a file').setInputFiles(file);
    await button(teacher, 'Import').click();
    const saved = await downloadedText(teacher.getByRole('link', { name: 'Save all links as CSV' }));
    const rows = parse(saved, { bom: true, columns: true });
    const links = new Map(rows.map(({ name, link }) => [name, link]));
    for (const [name, page] of [
      [ADA, ada],
      [BEN, ben],
      [ZOE, zoe],
    ]) {
      await page.goto(links.get(name));
      await see(page.getByRole('banner')).toContainText(name);
    }
  });

  it('sets an assignment, which reaches the pages that are open', async () => {
    await button(teacher, 'Set an assignment').click();
    await form().getByLabel('Title').fill('Week 1');
    await form().getByLabel('Due Asia').fill('2099-03-02T17:30');
    await form().getByLabel('Tries at each question').fill('2');
    await form().getByLabel('The answers').check();
    await button(form(), 'Set it').click();
    await see(form().getByRole('alert')).toContainText('pick at least one');

    await form().getByLabel('Lesson to add').selectOption('mine');
    await button(form(), 'Add its questions').click();
    await form().getByLabel('Points for: The link has').fill('2');
    await form().getByLabel('Points for: Bring the values').fill('4');
    await see(form()).toContainText('3 questions, 7 points');
    await staysAccessible(teacher);
    await button(form(), 'Set it').click();

    await see(teacher.locator('assignments-card')).toContainText('0 of 3 begun');
    await see(ada.getByRole('group', { name: 'Week 1' })).toContainText(
      /7 points\s+Due\s+Mon,? 2 Mar 2099, 12:00 UTC.*0 of 3 questions answered/s,
    );
    await staysAccessible(ada);
  });

  it('gives Ada full marks, and no solution yet', { timeout: 180_000 }, async () => {
    await openPaper(ada);
    await see(ada.getByLabel('Run on', { exact: true })).toBeDisabled();
    adasRate = await workOutRate(ada);
    await giveNumber(ada, adasRate);
    await see(question(ada, 'number')).toContainText('Your mark: 2 of 2 points');
    await giveChoice(ada, RIGHT_CHOICE);
    await submitProgram(ada, ANOTHER_RIGHT);
    await see(question(ada, 'program')).toContainText('Your mark: 4 of 4 points');
    await see(ada.getByText('Paper finished')).toBeVisible();
    for (const secret of [EXPLANATION, SECRET]) expect(await ada.content()).not.toContain(secret);
    await staysAccessible(ada);
  });

  it('finds that Ada’s number is wrong for Ben', { timeout: 180_000 }, async () => {
    await openPaper(ben);
    expect(await workOutRate(ben)).not.toBe(adasRate);
    await giveNumber(ben, adasRate);
    await see(reply(ben, 'number')).toContainText('Not quite');
    await see(question(ben, 'number')).toContainText('1 try left');
    await confirming(button(ben, 'Give up and go on'));

    await giveChoice(ben, WRONG_CHOICE);
    await see(reply(ben, 'choice')).toContainText('Fewer lanes carry less.');
    await giveChoice(ben, RIGHT_CHOICE);

    await submitProgram(ben, `${MARKUP}\n${COPIES_TWICE}`);
    await see(reply(ben, 'program')).toContainText('crossed the link between the sockets');
  });

  it('takes Zoë’s answer after the due time, as late', async () => {
    await openPaper(zoe);
    const rate = await workOutRate(zoe);
    const machines = await Promise.all(
      [ada, ben, zoe].map((page) => page.locator('machine-picker select').innerText()),
    );
    expect(new Set(machines).size).toBe(3);

    await button(teacher, 'Edit Week 1').click();
    await form()
      .getByLabel('Due Asia')
      .fill(inTeachersZone(Math.ceil(Date.now() / 1000) * 1000));
    await button(form(), 'Save the changes').click();
    await see(zoe.locator('.paper-terms')).toContainText('Was due');
    await see(reply(ada, 'number')).toContainText(EXPLANATION);

    await giveNumber(zoe, rate);
    await see(reply(zoe, 'number')).toContainText('Right');
    await see(question(zoe, 'number')).toContainText(/0 of 2 points.\s+An answer after the due time/);

    await button(gradebook(), 'Refresh').click();
    await see.poll(rowsOnPage).toEqual([
      [`${ADA} 001`, '7', '7'],
      [`${BEN} 002`, '1', '1'],
      [`${ZOE} 003`, '0', '0 late'],
    ]);
    expect((await rowsInJson())[2]).toEqual({
      name: ZOE,
      total: 0,
      late: true,
      extended: false,
      marks: ['late 0 in 1', 'unanswered 0 in 0', 'unanswered 0 in 0'],
    });
    expect((await rowsInCsv())[3].slice(3)).toEqual(['0', '0', '0', '0', '0', 'yes', '', '']);
  });

  it('shows the instructor Ben’s code, and Ben the changed mark', { timeout: 180_000 }, async () => {
    await openSubmission(BEN);
    const [number, program] = [1, 3].map((n) => teacher.getByRole('region', { name: `Question ${n}` }));
    const [bensLanes] = await question(ben, 'number').locator('lab-value').allInnerTexts();
    await see(number).toContainText(new RegExp(`The link has ${Number.parseInt(bensLanes)}\\b`));
    await see(number).toContainText(`${adasRate}`);
    await see(program.getByRole('textbox', { name: 'The code of try 1' })).toContainText(MARKUP);
    await see(teacher.locator('main img[src=x]')).toHaveCount(0);

    await button(teacher, 'Reproduce the marks').click();
    await see(teacher.getByText('The marks are the same')).toBeVisible(COMPILING);

    await button(number, 'Change the mark').click();
    await number.getByLabel('Points').fill('2');
    await button(number, 'Save the mark').click();
    await see(teacher.locator('.lede')).toContainText('3 of 7 points');
    await button(number, 'Undo the change').click();
    await see(teacher.locator('.lede')).toHaveText('1 of 7 points');

    await button(program, 'Change the mark').click();
    await program.getByLabel('Points').fill('2.5');
    await program.getByLabel('Comment').fill(COMMENT);
    await staysAccessible(teacher);
    await button(program, 'Save the mark').click();
    await see(program).toContainText('The lab gave 0 of 4 points');
    await see(question(ben, 'program')).toContainText('2.5 of 4 points, set by your instructor');
    await see(question(ben, 'program').locator('blockquote')).toHaveText(COMMENT);
  });

  it('counts Zoë’s answer once her deadline is extended', async () => {
    await teacher.getByRole('link', { name: `Next: ${ZOE}` }).click();
    await see(teacher.locator('.lede')).toHaveText('0 of 7 points late');
    await teacher.getByLabel('Extend to').fill('2099-03-09T17:30');
    await button(teacher, 'Extend the deadline').click();
    await see(teacher.locator('.lede')).toHaveText('2 of 7 points extended');
    await teacher.reload();
    await see(teacher.locator('.lede')).toHaveText('2 of 7 points extended');

    await see(zoe.locator('.paper-terms')).toContainText('9 Mar 2099, 12:00 UTC');
    await giveChoice(zoe, RIGHT_CHOICE);
    await see(question(zoe, 'choice')).toContainText('Your mark: 1 of 1 point');
  });

  it('has a gradebook that matches what they did: on the page, as JSON and as CSV', async () => {
    await teacher.getByRole('link', { name: 'Back to the class' }).click();
    await see.poll(rowsOnPage).toEqual([
      [`${ADA} 001`, '7', '7'],
      [`${BEN} 002`, '3.5', '3.5 changed'],
      [`${ZOE} 003`, '3', '3 extended'],
    ]);
    await gradebook().getByLabel('Columns').selectOption('Questions of Week 1');
    await see.poll(rowsOnPage).toEqual([
      [`${ADA} 001`, '7', '2 ✓', '1 ✓', '4 ✓'],
      [`${BEN} 002`, '3.5 changed', '0 ✗', '1 ✓', '2.5 ✗ changed'],
      [`${ZOE} 003`, '3 extended', '2 ✓', '1 ✓', '–'],
    ]);
    await staysAccessible(teacher);
    await gradebook().getByRole('searchbox').fill('zoe c');
    await see(gradebook().getByRole('rowheader')).toHaveText([`${ZOE} 003`]);

    const inTime = { late: false, extended: false };
    expect(await rowsInJson()).toEqual([
      { name: ADA, total: 7, ...inTime, marks: ['right 2 in 1', 'right 1 in 1', 'right 4 in 1'] },
      { name: BEN, total: 3.5, ...inTime, marks: ['wrong 0 in 1', 'right 1 in 2', 'wrong 2.5 in 1'] },
      {
        name: ZOE,
        total: 3,
        late: false,
        extended: true,
        marks: ['right 2 in 1', 'right 1 in 1', 'unanswered 0 in 0'],
      },
    ]);

    const parts = ['mine/raw', 'mine/half', 'mine/move', 'late', 'extended_to', 'comments'];
    expect(await rowsInCsv()).toEqual([
      ['student', 'student_id', 'email', 'total', 'Week 1', ...parts.map((part) => `Week 1: ${part}`)],
      [ADA, '001', 'ada@example.org', '7', '7', '2', '1', '4', 'no', '', ''],
      [BEN, '002', 'ben@example.org', '3.5', '3.5', '0', '1', '2.5', 'no', '', `mine/move: ${COMMENT}`],
      [ZOE, '003', 'zoe@example.org', '3', '3', '2', '1', '0', 'no', '2099-03-09T12:00:00.000Z', ''],
    ]);

    await ben.getByRole('link', { name: 'Course', exact: true }).click();
    await see(ben.getByRole('group', { name: 'Week 1' })).toContainText('3.5 of 7 points');
  });
});
