// The playground.
import { describe, expect, it } from 'vitest';
import { wrongProgram } from '../programs/corpus';
import { downloadedText, isAccessible, see, usePage } from '../support/browser';
import { suiteNeeding } from '../support/tools';

/** The first program of all has to wait for the compiler. */
const COMPILING = { timeout: 90_000 };

suiteNeeding(['chromium'], 'the playground', () => {
  const current = usePage();
  const editor = () => current.page.getByRole('textbox', { name: 'Your program' });
  const results = () => current.page.locator('program-result');
  const cursorLine = () => current.page.locator('.cm-lineNumbers .cm-activeLineGutter');

  async function open(text, name = 'own.cu') {
    const { page, lab } = current;
    if (!page.url().endsWith('/code')) await page.goto(`${lab.url}/code`);
    await page.getByLabel('Open').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
  }

  async function run(text) {
    await open(text);
    await see(current.page.getByLabel('Start from an example')).toContainText('own.cu');
    await editor().press('Control+Enter');
    await see(results()).toHaveCount(1, COMPILING);
  }

  describe('by keyboard', { timeout: 150_000 }, () => {
    it('shows a race in the margin, and leads to both of its lines even after an edit', async () => {
      const { page } = current;
      await run(wrongProgram('race-between-streams'));
      await see(page.locator('.cm-lint-marker-error')).toHaveCount(1);
      await see(page.locator('.cm-lint-marker-info')).toHaveCount(1);
      await editor().press('Control+Home');
      await page.keyboard.press('Enter');
      await see(page.getByText('You have edited the program since this run.')).toBeVisible();
      await results().getByRole('button', { name: 'line 10' }).press('Enter');
      await see(editor()).toBeFocused();
      await see(cursorLine()).toHaveText('11');
      await isAccessible(page);
    });

    it('links the timeline to lines both ways, and counts the bytes on each link', async () => {
      const { page } = current;
      await run(wrongProgram('race-between-streams'));
      const timeline = page.getByRole('application', {
        name: /^Timeline of CPU, GPU 0 stream 1, GPU 0 stream 2/,
      });
      for (const key of ['ArrowRight', 'ArrowDown', 'ArrowDown']) await timeline.press(key);
      await see(page.locator('.caption')).toContainText(/GPU 0 stream 2: twice.*Line 11/);
      await see(cursorLine()).toHaveText('11');
      await timeline.press('Enter');
      await page.keyboard.press('ArrowUp');
      await see(page.locator('program-timeline .copy.of-line')).toHaveCount(1);
      await see(page.getByRole('row', { name: /Switch 0 → GPU 0/ })).toContainText('256');
      await see(page.locator('machine-map .link.lit')).toHaveCount(3);
    });

    it('completes CUDA’s calls with a line of help, and leaves Enter and Tab alone otherwise', async () => {
      const { page } = current;
      await open('// mine\n');
      await see(editor()).toHaveText('// mine');
      await editor().press('Control+End');
      await page.keyboard.type('cudaStreamWai');
      await see(page.locator('.cuda-help')).toContainText('The host does not wait.');
      await see(async () => {
        await page.getByRole('option', { name: 'cudaStreamWaitEvent' }).click();
      }).toPass();
      await page.keyboard.type(' block\nx');
      await see(page.locator('.cm-line')).toHaveText(['// mine', 'cudaStreamWaitEvent block', /x$/]);
      await page.keyboard.press('Tab');
      await see(page.getByRole('button', { name: /Simulate on/ })).toBeFocused();
    });
  });

  describe('off the path', { timeout: 150_000 }, () => {
    it('runs one program on two machines side by side, and keeps it all through a reload', async () => {
      const { page, lab } = current;
      await page.goto(`${lab.url}/code`);
      await page.getByLabel('Start from an example').selectOption({ label: 'Copy between two GPUs' });
      await editor().press('Control+Home');
      await page.keyboard.type('// my own words\n');
      await page.getByLabel('Arguments').fill('1 "0"');
      await page.getByLabel('Compare with').selectOption('dual-4090');
      await page.getByRole('button', { name: 'Run on both' }).click();
      await see(results()).toHaveCount(2, COMPILING);

      await page.reload();
      await see(editor()).toContainText('my own words');
      await see(page.getByLabel('Arguments')).toHaveValue('1 "0"');
      await see(results()).toContainText([/with peer access: [\d.]+ GB\/s/, /words arrived wrong/]);
      const [left, right] = await Promise.all((await results().all()).map((result) => result.boundingBox()));
      expect([left.y, left.x < right.x]).toEqual([right.y, true]);
      await isAccessible(page);
    });

    it('opens a file from Windows, saves it, and asks before it replaces unsaved work', async () => {
      const { page } = current;
      await open('\ufeffint main() {\r\n}\r\n', 'from windows.cu');
      await see(page.locator('.cm-line')).toHaveCount(3);
      expect(await downloadedText(page.getByRole('button', { name: 'Save' }))).toBe('int main() {\n}\n');
      await editor().pressSequentially('// new');
      page.once('dialog', (dialog) => dialog.dismiss());
      await page.getByLabel('Start from an example').selectOption({ label: 'Add two vectors' });
      await see(editor()).toContainText('// new');
      await see(page.getByLabel('Start from an example')).toHaveValue('');

      await open('\x7fELF\0', 'a.out');
      await see(page.getByRole('alert')).toContainText('a.out is not UTF-8 text');
      await see(editor()).toContainText('// new');
    });

    it('keeps output as text, and opens an earlier run from the bench', async () => {
      const { page } = current;
      await run('#include <cstdio>\nint main() { puts("<img src=x onerror=alert(1)>"); }');
      await see(page.getByRole('group', { name: 'Output' })).toHaveText('<img src=x onerror=alert(1)>');
      await page.getByLabel('Start from an example').selectOption({ label: 'Add two vectors' });
      await see(results()).toHaveCount(0);
      await page.getByRole('link', { name: 'Bench' }).click();
      await page.getByRole('link', { name: 'own.cu' }).click();
      await see(editor()).toContainText('onerror');
      await see(results()).toContainText('The program exited with 0.');
    });

    it('cancels an endless loop, and shows a compile error at its word', async () => {
      const { page } = current;
      await open(wrongProgram('endless-host'));
      await see(editor()).toContainText('for (;;)');
      await page.getByRole('button', { name: /Simulate on/ }).click();
      await page.getByRole('button', { name: 'Cancel' }).click();
      await see(results()).toContainText('The run was cancelled.');
      await run(wrongProgram('compile-error-typo'));
      await see(page.locator('.cm-lintRange-error')).toHaveText('valeu');
    });
  });
});
