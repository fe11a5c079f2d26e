// What a student's pages say under each of an assignment's terms.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from 'vitest';
import { isAccessible, launch, openPage, see } from '../support/browser';
import { serveClass } from '../support/class';
import { COPIES_TWICE } from '../support/exercise';
import {
  button,
  confirming,
  EXPLANATION,
  giveChoice,
  giveNumber,
  homeworkFolder,
  question,
  RIGHT_CHOICE,
  submitProgram,
  TEXT_AFTER_NUMBER,
  workOutRate,
  writeProgram,
  WRONG_CHOICE,
} from '../support/homework';
import { suiteNeeding } from '../support/tools';

suiteNeeding(['chromium'], 'a paper', () => {
  const content = homeworkFolder();
  let browser, lab, page, assignment;
  let students = 0;
  beforeAll(async () => {
    [browser, lab] = await Promise.all([launch(), serveClass({ args: ['--content', content] })]);
    page = await openPage(browser);
  });
  // The tests go faster than one student may.
  beforeEach(async () => {
    await page.goto('about:blank');
    const data = { code: lab.code, nickname: `Student ${++students}` };
    await page.request.post(`${lab.url}/api/join`, { data });
  });
  afterEach(() => lab.instructor.send('DELETE', `/class/assignments/${assignment.id}`));
  afterAll(async () => {
    await browser.close();
    await lab.stop();
    expect(page.troubles).toEqual([]);
  });

  const number = () => question(page, 'number');
  const choice = () => question(page, 'choice');

  async function set(withhold, items = [{ lesson: 'mine' }]) {
    const terms = { title: 'Quiz', due: '2099-01-01T00:00:00Z', tries: 2, withhold };
    assignment = (await lab.instructor.send('POST', '/class/assignments', { ...terms, items })).body;
    await page.setViewportSize({ width: 1280, height: 900 });
    await page.goto(`${lab.url}/lessons/${assignment.id}~${items[0].lesson}`);
  }

  const makeDue = () =>
    lab.instructor.send('PATCH', `/class/assignments/${assignment.id}`, { due: new Date().toISOString() });

  it('tells nothing while feedback is withheld, and all of it once due', { timeout: 180_000 }, async () => {
    await set('feedback');
    const rate = await workOutRate(page);
    await see(button(page, 'Hint')).toHaveCount(0);
    await giveNumber(page, rate);
    await see(number().locator('.reply')).toContainText('Answer saved');
    await page.reload();
    await see(number().getByRole('textbox')).toHaveValue(`${rate}`);

    await number().getByRole('textbox').fill('1');
    const handIn = button(page, 'Hand in and go on');
    expect(await confirming(handIn, { accept: false })).toContain('has not been sent');
    await see(page.getByText(TEXT_AFTER_NUMBER)).toHaveCount(0);
    await confirming(handIn);
    await see(number()).toContainText(`You gave ${rate}`);
    await see(page.getByText(TEXT_AFTER_NUMBER)).toBeVisible();

    await giveChoice(page, RIGHT_CHOICE);
    await see(choice()).toContainText('1 try left');
    await giveChoice(page, WRONG_CHOICE);
    await see(choice().getByRole('radio', { name: WRONG_CHOICE })).toBeDisabled();
    await see(choice().getByRole('radio', { name: WRONG_CHOICE })).toBeChecked();

    await submitProgram(page, COPIES_TWICE);
    await see(question(page, 'program').locator('.reply')).toContainText('Answer saved');
    await see(page.locator('program-feedback')).toContainText('once the assignment is due');
    await see(page.locator('program-feedback .checks').getByRole('img')).toHaveCount(0);
    await see(page.locator('question-card', { hasText: /✓|✗|Your mark/ })).toHaveCount(0);
    await writeProgram(page, '// Begun again');
    await see(page.getByText('This is not the program that you submitted')).toBeVisible();
    await isAccessible(page);

    await makeDue();
    await see(number()).toContainText(/Your mark: 1 of 1 point/);
    await see(number()).toContainText(EXPLANATION);
    await see(choice()).toContainText('Your mark: 0 of 1 point');
    await see(page.locator('program-feedback')).toContainText('Test 2: Dual-socket server');
  });

  it('keeps the answer of a question that ran out of tries until it is due', async () => {
    await set('answers');
    const rate = await workOutRate(page);
    await giveNumber(page, 1);
    await see(number()).toContainText('1 try left');
    await giveNumber(page, 2);
    await see(number()).toContainText('That was your last try');
    await see(button(page, 'Show the answer')).toHaveCount(0);
    await confirming(button(choice(), 'Skip this question'));
    await see(choice()).toContainText('You went on without an answer');

    await makeDue();
    await button(number(), 'Show the answer').click();
    await see(number()).toContainText(`Answer: ${rate}`);
    await see(number()).toContainText('Your mark: 0 of 1 point');
  });

  it('warns that showing the answer earns nothing', async () => {
    await set('nothing', [{ lesson: 'mine', step: 'half', points: 3 }]);
    await giveChoice(page, WRONG_CHOICE);
    expect(await confirming(button(page, 'Show the answer'))).toContain('no points');
    await see(choice()).toContainText('Your mark: 0 of 3 points');
    await see(page.getByText('Paper finished')).toBeVisible();
  });

  it('has its own machine, while the ordinary lesson keeps the chosen one and stops short', async () => {
    await set('answers');
    const picker = page.locator('machine-picker select');
    await see(picker).toHaveText(/^\s*Variant \d+\s*$/);
    await page.getByRole('link', { name: 'Course', exact: true }).click();
    await see(picker).toHaveValue('teaching-rig');
    await see(picker).toBeEnabled();

    await page.locator('a[href="/lessons/mine"]').last().click();
    await page.locator('run-card form button').click();
    await see(page.getByText('The lesson stops here for now')).toBeVisible();
    await see(page.getByText('Lesson finished')).toHaveCount(0);
    await page.getByRole('link', { name: 'Open the assignment' }).click();
    await see(page.locator('lesson-side .map')).toContainText(/Variant \d+/);
  });

  it('shows a table as it was handed in, and its wrong cells once due', async () => {
    const { questions } = (await lab.instructor.send('GET', '/class/questions?lesson=reading-topology')).body;
    const { lesson, step } = questions.find(({ kind }) => kind === 'matrix');
    await set('feedback', [{ lesson, step }]);
    const table = question(page, 'matrix').locator('gpu-matrix');
    await see(table).toBeVisible();
    for (const cell of await table.getByRole('combobox').all()) await cell.selectOption('SYS');
    // On a slow network, no button may appear that would then be ignored.
    const slowly = (route) => setTimeout(() => route.continue(), 300);
    await page.route(/\/api\/lessons\/[^/]+$/, slowly, { times: 1 });
    await button(page, 'Save answer').click();
    await confirming(button(page, 'Hand in and go on'));
    await see(page.getByText('Paper finished')).toBeVisible();

    // Nor may news be missed that comes before the page is listening.
    const held = [];
    await page.route('**/api/news', (route) => held.push(route), { times: 1 });
    await page.reload();
    await see(table.getByText('SYS', { exact: true })).toHaveCount(6);
    await see(table.getByRole('combobox')).toHaveCount(0);
    await makeDue();
    await held[0].continue();
    await see(table).toContainText('SYS ✗');
  });

  it('catches up once a student who has used up their requests may ask again', async () => {
    await set('feedback', [{ lesson: 'mine', step: 'half' }]);
    await see(choice()).toBeVisible();
    const askMany = () =>
      Promise.all(Array.from({ length: 40 }, () => page.request.get(`${lab.url}/api/me`)));
    await expect
      .poll(async () => (await askMany()).at(-1).status(), { interval: 0, timeout: 30_000 })
      .toBe(429);
    await makeDue();
    await see(page.locator('.paper-terms')).toContainText('Was due');
  });

  it('follows the instructor, who takes an edit, adds a question and removes it all', async () => {
    await set('answers', [{ lesson: 'mine', step: 'half' }]);
    const teacher = await openPage(browser);
    await teacher.goto(lab.instructorLink);
    await see(button(teacher, 'Edit Quiz')).toBeVisible();
    await giveChoice(page, RIGHT_CHOICE);
    await see(page.getByText('Paper finished')).toBeVisible();

    const file = join(content, 'lessons/mine.md');
    writeFileSync(file, readFileSync(file, 'utf8').replace('Lose some lanes', 'Lose half the lanes'));
    await see(button(teacher, 'Take the edits')).toBeVisible();
    await see(page.getByRole('heading', { name: 'Lose some lanes' })).toBeVisible();
    await button(teacher, 'Take the edits').click();
    await see(page.getByRole('heading', { name: 'Lose half the lanes' })).toBeVisible();
    await see(choice()).toContainText('Your mark: 1 of 1 point');

    await button(teacher, 'Edit Quiz').click();
    await teacher.getByRole('checkbox', { name: 'Bring the values' }).check();
    await button(teacher, 'Save the changes').click();
    await see(page.locator('.ahead')).toContainText('1 question to go');

    expect(await confirming(button(teacher, 'Remove Quiz'))).toContain('The marks of 1 student go with it');
    await see(page.getByText('Your instructor has taken this out')).toBeVisible();
    expect(teacher.troubles).toEqual([]);
  });
});
