// A class as it really joins: over plain http, by a name that is not localhost.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { currentCard, downloadedText, isAccessible, launch, openPage, see } from '../support/browser';
import { freePort, serveClass } from '../support/class';
import { standInEnv } from '../support/stand-in';
import { suiteNeeding } from '../support/tools';

const NICKNAMES = ['<img src=x onerror=alert(1)>', '=1+1', 'Zoë'];
const GUESSES = ['5', '50', '500'];

suiteNeeding(['chromium', 'addon', 'standIn'], 'a class in browsers', () => {
  let browser, lab, options, address, teacher, students;
  beforeAll(async () => {
    const port = await freePort();
    address = `http://lab.test:${port}`;
    options = { port, env: standInEnv, args: ['--public-url', address] };
    [browser, lab] = await Promise.all([
      launch(['--disable-gpu', '--no-proxy-server', '--host-resolver-rules=MAP lab.test 127.0.0.1']),
      serveClass(options),
    ]);
    teacher = await openPage(browser);
    students = await Promise.all(NICKNAMES.map(() => openPage(browser)));
  });
  afterAll(async () => {
    await browser.close();
    await lab.stop();
    expect([teacher, ...students].flatMap(({ troubles }) => troubles)).toEqual([]);
  });

  async function staysAccessible(page) {
    await isAccessible(page);
    await page.setViewportSize({ width: 1280, height: 900 });
  }

  async function guess(page, text) {
    await currentCard(page).getByRole('textbox').fill(text);
    await page.keyboard.press('Enter');
    await see(currentCard(page)).toContainText('Run on the class’s server');
  }

  it('joins, guesses, shares a run and exports', async () => {
    await teacher.goto(lab.instructorLink);
    await see(teacher.locator('.invitation')).toContainText(`${address} and enter ${lab.code}`);
    expect(teacher.url()).toBe(`${address}/teach`);
    await teacher.getByRole('combobox', { name: 'The plan' }).selectOption('ninety-minutes');

    for (const [index, page] of students.entries()) {
      await page.goto(index === 2 ? lab.joinLink : address);
      if (index < 2) await page.getByLabel('The class’s code').fill(lab.code.toLowerCase());
      await page.getByLabel('A nickname').fill(NICKNAMES[index]);
      if (index === 0) await staysAccessible(page);
      await page.keyboard.press('Enter');
      await see(page.getByRole('heading', { name: 'Today' })).toBeVisible();
      await see(page.locator('home-page')).toContainText('WebGPU only over https or on localhost');
      await page.getByRole('link', { name: 'Begin: Your machine' }).click();
      await guess(page, GUESSES[index]);
      await see(page.getByText('Notes for instructors')).toBeHidden();
    }

    await see(teacher.locator('.spread').first()).toContainText(
      /from 5.GB\/s to 500.GB\/s, with a median of\s+50/,
    );
    await see(teacher.getByRole('rowheader')).toHaveText(NICKNAMES);
    await teacher.getByRole('button', { name: 'Run once for the whole class' }).first().click();
    for (const [index, page] of students.entries()) {
      await see(page.locator('result-view')).toContainText(`You guessed ${GUESSES[index]}`);
      await see(page.locator('result-view')).toContainText(
        /measured on the class’s server.*one run served 3 of you/s,
      );
    }
    await see(teacher.locator('.spread').first()).toContainText('The line is the result');
    await staysAccessible(teacher);

    expect(await downloadedText(teacher.getByRole('link', { name: 'Save all results' }))).toMatch(
      /\n'=1\+1,your-machine,[\w-]+,guess,50.GB\/s.*\nZoë,your-machine,inside,run,/s,
    );

    await teacher.getByRole('link', { name: NICKNAMES[0] }).click();
    await see(teacher.locator('report-page')).toContainText(/Lab report: <img src=x.*The result was/s);
    await see(teacher.locator('main img')).toHaveCount(0);
    await staysAccessible(teacher);
    await teacher.goto(`${address}/projector`);
    await see(teacher.getByRole('img', { name: 'QR code' })).toBeVisible();
    await teacher.getByRole('button', { name: 'Next' }).click();
    await see(teacher.locator('.slide')).toContainText('3 of 3 done');
    await see(teacher.locator('body')).not.toContainText(/Zoë|The line is/);
    await staysAccessible(teacher);
  }, 120_000);

  it('outlives kill -9: answers stay, the interrupted run says so, and pages reconnect', async () => {
    const [page] = students;
    await teacher.goto(`${address}/teach`);
    await teacher.getByLabel('Pause the queue').click();
    await see(teacher.getByLabel('Pause the queue')).toBeChecked();
    await guess(page, '77');
    await currentCard(page).getByRole('button', { name: 'Run on' }).click();
    await see(currentCard(page)).toContainText('Next in the queue. The instructor has paused the queue');

    await lab.stop('SIGKILL');
    await see(page.getByText('This page will reconnect by itself')).toBeVisible();
    lab = await serveClass({ ...options, data: lab.data });
    await see(currentCard(page)).toContainText('The server stopped before this run had finished.');
    await see(page.getByText('This page will reconnect by itself')).toBeHidden();
    await see(page.locator('predict-card').last()).toContainText(/locked: 77/);
    await see(teacher.getByRole('rowheader')).toHaveText(NICKNAMES);
  });

  it('carries on from another device, and sends a removed student back to the page for joining', async () => {
    const [, page] = students;
    await page.getByRole('link', { name: NICKNAMES[1] }).click();
    const code = await page.locator('report-page .notice code').innerText();
    const phone = await openPage(browser);
    await phone.goto(`${address}/lessons/your-machine`);
    await phone.getByRole('button', { name: 'I began on another device' }).click();
    await phone.getByLabel('Your personal code').fill(code);
    await phone.keyboard.press('Enter');
    await see(phone.locator('predict-card').first()).toContainText('locked: 50');

    teacher.once('dialog', (dialog) => dialog.accept());
    await teacher.getByRole('button', { name: `Remove ${NICKNAMES[1]}` }).click();
    await see(page.getByRole('heading', { name: 'Join the class' })).toBeVisible();
  });
});
