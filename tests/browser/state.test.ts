// A component renders again when the shared state that it reads has changed, and only then.
import { expect, it } from 'vitest';
import { currentCard, see, takeStep, usePage } from '../support/browser';
import { TOPO } from '../support/pastes';
import { suiteNeeding } from '../support/tools';

/** Runs in the page. It holds back the events of runs, so that a test can let them through by type. */
function holdRunEvents() {
  const held = [];
  window.EventSource = class extends EventSource {
    set onmessage(listener) {
      const isRun = this.url.includes('/runs/');
      super.onmessage = (message) => {
        if (!isRun) return listener(message);
        const { type } = JSON.parse(message.data);
        held.push({ type, deliver: () => listener(message) });
        // Left open, it would reconnect and have the run replayed.
        if (type === 'done') this.close();
      };
    }
  };
  window.runHasEnded = () => held.some(({ type }) => type === 'done');
  window.deliver = async (types) => {
    for (const event of held.filter(({ type }) => types.includes(type))) {
      event.deliver();
      await new Promise(requestAnimationFrame);
    }
  };
}

/** Runs in the page. From now on, `window.rendered` gathers the tags of the present components that render. */
function watchRenders() {
  window.rendered = new Set();
  for (const element of document.querySelectorAll('*'))
    element.addController?.({ hostUpdated: () => window.rendered.add(element.localName) });
}

suiteNeeding(['chromium'], 'the pages’ state', () => {
  const current = usePage();
  const rendered = () => current.page.evaluate(() => [...window.rendered].sort());

  it('renders only the run’s card while measurements arrive, and the lesson once the run has ended', async () => {
    const { page, lab } = current;
    await page.addInitScript(holdRunEvents);
    await page.goto(`${lab.url}/lessons/pinned-memory`);
    await takeStep(page);
    await currentCard(page).getByRole('button', { name: 'Simulate on' }).click();
    await page.waitForFunction(() => window.runHasEnded());
    await see(page.locator('run-map svg')).toBeVisible();

    await page.evaluate(watchRenders);
    await page.evaluate(() => window.deliver(['step', 'sample', 'measurement']));
    await see(page.locator('.activity + result-chart figure')).toBeVisible();
    expect(await rendered()).toEqual(['param-controls', 'run-card']);

    await page.evaluate(() => window.deliver(['done']));
    await see(page.locator('article')).toContainText('for a change of one line');
    expect(await rendered()).toEqual(expect.arrayContaining(['lesson-page', 'lesson-side', 'run-map']));
    expect(await rendered()).not.toContain('machine-picker');
  });

  it('renders what reads the chosen machine when another is chosen, and not the glossary', async () => {
    const { page, lab } = current;
    await page.goto(`${lab.url}/glossary`);
    await see(page.locator('dt').first()).toBeVisible();
    await page.evaluate(watchRenders);
    await page.getByLabel('Run on').selectOption('h200');
    await see(page.locator('machine-picker .badge')).toHaveText('recorded');
    expect(await rendered()).toEqual(['app-shell', 'machine-picker']);
  });

  it('keeps a paste that was read while a checkup went on', async () => {
    const { page, lab } = current;
    await page.addInitScript(holdRunEvents);
    await page.goto(`${lab.url}/checkup`);
    await page.getByLabel('Run on').selectOption('single-gpu-desktop');
    await page.getByRole('button', { name: 'Start the checkup' }).click();
    await page.waitForFunction(() => window.runHasEnded());
    await page.getByRole('link', { name: 'Glossary' }).click();
    await page.getByRole('link', { name: 'Checkup' }).click();
    await page.locator('#paste').fill(TOPO);
    await page.getByRole('button', { name: 'Read it' }).click();
    const pasteButton = page.getByRole('button', { name: 'Use it for simulated runs' });
    await see(pasteButton).toBeVisible();

    await page.evaluate(() => window.deliver(['done']));
    await see(page.getByRole('button', { name: 'Start the checkup' })).toBeVisible();
    await see(pasteButton).toBeVisible();
  });
});
