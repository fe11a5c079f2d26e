import { readFileSync } from 'node:fs';
import { beforeEach, expect, it } from 'vitest';
import { isAccessible, see, takeStep, usePage, WEBGPU } from '../support/browser';
import { suiteNeeding } from '../support/tools';

const LESSON = 'your-machine';
const [STARTER, SOLUTION] = [
  ...readFileSync(`content/lessons/${LESSON}.md`, 'utf8').matchAll(/```wgsl\n(.*?)```/gs),
].map(([, code]) => code);
const SOLVED = STARTER.replace('  destination[thread] = source[thread];', () => SOLUTION);

suiteNeeding(['chromium'], 'a shader’s draft', () => {
  const current = usePage(WEBGPU);
  let lab, page;
  const card = () => page.locator('question-card:has(shader-form)');
  const editor = () => card().getByRole('textbox', { name: 'Your shader' });
  const press = (name) => card().getByRole('button', { name }).click();
  const stored = async () => Object.values((await lab.send('GET', `/lessons/${LESSON}`)).body.work.drafts)[0];

  beforeEach(async () => {
    ({ lab, page } = current);
    await page.goto(`${lab.url}/lessons/${LESSON}`);
    await see(page.locator('.ahead')).toBeVisible();
    while (!(await card().count())) await takeStep(page);
    await see(editor()).toBeVisible();
  }, 120_000);

  /** The editor's own timer then never saves anything. */
  const stopTimers = () => page.evaluate(() => (window.setTimeout = () => 0));

  async function check(text) {
    await editor().fill(text);
    await press('Run and check');
    await see(card().locator('.verdict')).toBeFocused({ timeout: 60_000 });
  }

  it('keeps the last keys through a reload, and when the tab is closed', async () => {
    await stopTimers();
    await editor().fill('// before the reload');
    await page.reload();
    await see(editor()).toHaveText('// before the reload');
    await expect.poll(stored, { timeout: 20_000 }).toBe('// before the reload');

    await stopTimers();
    await editor().fill('// before closing');
    await page.close({ runBeforeUnload: true });
    await expect.poll(stored, { timeout: 20_000 }).toBe('// before closing');
  });

  it('keeps through a reload what the server could not be given', async () => {
    await page.route('**/draft', (route) => route.abort());
    await editor().fill('// unsent');
    await see(card().getByRole('alert')).toContainText('Your draft is not saved.');
    await page.reload();
    await see(editor()).toHaveText('// unsent');
  });

  it('asks before going back to the starter', async () => {
    await editor().fill('// mine');
    const questions = [];
    page.once('dialog', (dialog) => {
      questions.push(dialog.message());
      return dialog.dismiss();
    });
    await press('Back to the starter');
    expect(questions).toEqual(['Replace what you have written with the starter?']);
    await see(editor()).toHaveText('// mine');

    page.once('dialog', (dialog) => dialog.accept());
    await press('Back to the starter');
    await expect.poll(stored, { timeout: 20_000 }).toBe(STARTER);
  });

  it('does not come back once the lesson is started again', async () => {
    await editor().fill('// from the first time');
    await expect.poll(stored, { timeout: 20_000 }).toBe('// from the first time');
    page.once('dialog', (dialog) => dialog.accept());
    await page.getByRole('button', { name: 'Start this lesson again' }).click();
    await see(card()).toHaveCount(0);
    while (!(await card().count())) await takeStep(page);
    await press('Run and check');
    await see(card().locator('.verdict')).toBeFocused({ timeout: 60_000 });
    await page.reload();
    await see(editor()).toContainText('destination[thread] = source[thread];');
  }, 180_000);

  it('says which version each verdict is for', async () => {
    await check(SOLVED);
    await see(card().locator('.reply')).toContainText('✓ Right');
    await editor().fill(STARTER);
    await see(card()).toContainText('You have edited the shader since this check.');

    await check(STARTER);
    await see(card().locator('.verdict')).toContainText(
      /This version does not pass.*An earlier version passed/s,
    );
    await see(card()).not.toContainText(/Not quite|You have edited/);
    await isAccessible(page);
  }, 180_000);

  it('keeps the keys of a learner who has gone back to typing before the answer is taken', async () => {
    await page.route('**/answer', async (route) => {
      await editor().press('ControlOrMeta+End');
      await page.keyboard.type('// before');
      await route.continue();
    });
    await editor().fill(SOLVED);
    await press('Run and check');
    await see(card().locator('.reply')).toContainText('✓ Right', { timeout: 60_000 });
    await page.keyboard.type(' and after');
    await see(editor()).toContainText('// before and after');
  }, 180_000);

  it('is the marked text when the answer is sent, though the learner typed during the marking', async () => {
    await page.evaluate(() => {
      const request = GPUAdapter.prototype.requestDevice;
      const allowed = new Promise((resolve) => (window.letMarkingGoOn = resolve));
      GPUAdapter.prototype.requestDevice = async function (wishes) {
        await allowed;
        return request.call(this, wishes);
      };
    });
    let heldAtAnswer;
    await page.route('**/answer', async (route) => {
      const saved = page.waitForRequest('**/draft');
      await editor().fill('// typed while it was sent');
      await (await saved).response();
      heldAtAnswer = await stored();
      await route.continue();
    });

    await editor().fill(SOLVED);
    await press('Run and check');
    await editor().fill('// typed during the marking');
    await expect.poll(stored, { timeout: 20_000 }).toBe('// typed during the marking');
    await page.evaluate('letMarkingGoOn()');
    await see(card().locator('.reply')).toContainText('✓ Right', { timeout: 60_000 });
    expect(heldAtAnswer).toBe(SOLVED);
    await expect.poll(stored, { timeout: 20_000 }).toBe('// typed while it was sent');
  }, 180_000);
});
