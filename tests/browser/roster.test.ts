// The dashboard's roster card, over plain http as a class is really served.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { range } from '../../labs/basics/lists';
import { downloadedText, isAccessible, launch, openPage, see } from '../support/browser';
import { freePort, serveClass } from '../support/class';
import { suiteNeeding } from '../support/tools';

const csv = (text, encoding = 'utf8') => ({
  name: 'class.csv',
  mimeType: 'text/csv',
  buffer: Buffer.from(text, encoding),
});

suiteNeeding(['chromium'], 'the roster card', () => {
  let browser, lab, page;
  beforeAll(async () => {
    const port = await freePort();
    [browser, lab] = await Promise.all([
      launch(['--disable-gpu', '--no-proxy-server', '--host-resolver-rules=MAP lab.test 127.0.0.1']),
      serveClass({ port, args: ['--public-url', `http://lab.test:${port}`] }),
    ]);
    page = await openPage(browser);
    page.on('dialog', (dialog) => dialog.accept());
    await page.goto(lab.instructorLink);
  }, 60_000);
  afterAll(async () => {
    await browser.close();
    await lab.stop();
    expect(page.troubles).toEqual([]);
  });

  const button = (name) => page.getByRole('button', { name, exact: true });
  const importer = () => page.locator('roster-import');
  const chooseFile = (file) => importer().getByLabel('Choose a file').setInputFiles(file);
  const everyone = async () => (await lab.instructor.send('GET', '/class/roster')).body.students;

  it('shows what a paste would do, and imports it only when told', async () => {
    await button('Import a roster').click();
    await chooseFile(csv('Name\nZoë', 'latin1'));
    await see(importer().getByRole('alert')).toContainText(/Line 2: It is not UTF-8.*CSV UTF-8/);

    await page.getByLabel('Paste a roster').fill('Name\tID\nZoë <b>Byron</b>\t007');
    await button('Read the paste').click();
    await see(importer()).toContainText('1 to add, 0 to update');
    await see(importer().getByRole('cell')).toHaveText(['Zoë <b>Byron</b>', '007', '']);
    expect(await everyone()).toEqual([]);
    await isAccessible(page);
    await button('Import').click();
    await see(importer().locator('.outcome')).toBeFocused();
    await see(page.locator('student-table').getByRole('rowheader')).toContainText('Zoë <b>Byron</b>');
  }, 60_000);

  it('finds one of 300, and copies, replaces and saves links', async () => {
    const rows = range(299).map((number) => `Student ${number}\ts${number}@example.org`);
    await button('Import a roster').click();
    // Blackboard's "tab" download is UTF-16.
    await chooseFile(csv(`\uFEFFName\tEmail\n${rows.join('\n')}`, 'utf16le'));
    await button('Import').click();
    await see(importer()).toContainText(/299 added.*Not in this file, but still in the class: Zoë/s);
    await see(page.locator('#roster')).toHaveText('300 students');

    await page.getByLabel('Find a student').fill('byron, zoe');
    await see(page.locator('student-table').getByRole('rowheader')).toHaveCount(1);
    await page.getByRole('button', { name: 'Link for Zoë' }).click();
    const [{ link }] = await everyone();
    const box = page.getByLabel('Personal link of Zoë');
    await see(box).toHaveValue(link);
    await button('Copy').click();
    await see(box).toBeFocused();
    expect(await page.evaluate('getSelection().toString()')).toBe(link);

    await button('Replace').click();
    await see(box).not.toHaveValue(link);
    const saved = await downloadedText(page.getByRole('link', { name: 'Save all links' }));
    expect(saved).toContain(`,007,,${await box.inputValue()},`);
    await isAccessible(page);
  }, 60_000);
});
