import { expect, it } from 'vitest';
import { mystery } from '../../server/mysteries/mystery';
import { isAccessible, see, usePage } from '../support/browser';
import { builtInText } from '../support/machines';
import { suiteNeeding } from '../support/tools';

suiteNeeding(['chromium'], 'the Bench and mysteries', () => {
  const current = usePage();
  const region = (name) => current.page.getByRole('region', { name, exact: true });

  /** Opens the Bench and ticks every run, oldest first. */
  async function tickAll() {
    const { page, lab } = current;
    await page.goto(`${lab.url}/bench`);
    const boxes = page.locator('bench-page ol').getByRole('checkbox');
    await see(boxes.first()).toBeVisible();
    for (const [index, box] of (await boxes.all()).reverse().entries()) {
      await box.check();
      await see(region('Result').locator('.badge')).toHaveCount(index + 1);
    }
  }

  it('draws each ticked run on its own machine, even one that has been removed', async () => {
    const { page, lab } = current;
    const { id } = (await lab.send('POST', '/machines', { text: builtInText('starter-box') })).body;
    for (const machine of ['nvswitch-8-gpu', id]) await lab.run({ experiment: 'link-state', machine });
    await lab.send('DELETE', `/machines/${id}`);
    await tickAll();
    await see(region('Map').getByRole('img')).toHaveAccessibleName(/^Map of NVSwitch server/);
    await page.getByRole('radio', { name: 'Run B' }).check();
    await see(region('Map').getByRole('img')).toHaveAccessibleName(/^Map of Starter box/);
    await isAccessible(page);
  });

  it('draws no machine for a run whose own is not known', async () => {
    const { page, lab } = current;
    await lab.run({ experiment: 'link-state', machine: 'starter-box' });
    // As a release that kept no description would have stored it, on a machine that has since been removed.
    await page.route(/\/api\/runs\/[\w-]+$/, async (route) => {
      const { state, result } = await (await route.fetch()).json();
      await route.fulfill({
        json: { state, result: { ...result, machine: 'own-gone', description: undefined } },
      });
    });
    await tickAll();
    await see(region('Map')).toContainText(/Starter box\s*The machine of this run is no longer known/);
    await see(region('Map').locator('svg')).toHaveCount(0);
  });

  it('lines up two GPUs', async () => {
    const { page, lab } = current;
    for (const gpu of [0, 3])
      await lab.run({ experiment: 'health', machine: 'teaching-rig', params: { gpu } });
    await tickAll();
    await see(page.getByRole('row', { name: 'A: GPU 0, upload B: GPU 3, upload' })).toContainText(
      /26\.\d.GB\/s\s+6\.\d+.GB\/s\s+\(0\.25\d?× A\)/,
    );
    await see(page.getByText('not measured')).toHaveCount(0);
  });

  it('tells machines of one name apart', async () => {
    const { page, lab } = current;
    for (const comment of ['', '# A second copy\n'])
      await lab.send('POST', '/machines', { text: comment + builtInText('starter-box') });
    await page.goto(`${lab.url}/bench`);
    await see(page.getByLabel('Run on').getByRole('option', { name: 'Starter box' })).toHaveText([
      'Starter box (built in)',
      'Starter box (yours, no. 1)',
      'Starter box (yours, no. 2)',
    ]);
  });

  it('keeps a mystery’s probes over a reload, and their findings from the Bench until it is solved', async () => {
    const { page, lab } = current;
    const seed = [...Array(99).keys()].find((candidate) => mystery(candidate).name === 'lost-lanes');
    const { name, kind, part } = mystery(seed);
    await page.goto(`${lab.url}/mystery/${seed}`);
    await page.getByLabel('Experiment').selectOption('link-state');
    await page.locator('param-controls select').selectOption({ label: part.slice('gpu'.length) });
    await page.getByRole('button', { name: 'Simulate on' }).click();
    await see(page.getByText('1 probe so far.')).toBeVisible();
    await lab.send('POST', `/mysteries/${seed}/verdict`, { cause: name, part: 'node0' });
    await page.reload();
    await see(page.getByText('1 probe so far.')).toBeVisible();
    await see(page.locator('details.card summary')).toContainText('Read a link');
    await see(page.getByLabel(kind.cause)).toBeChecked();

    const finding = page.locator('result-view .notice:is(.warning, .fault)');
    await tickAll();
    await see(region('Map').getByRole('img')).toHaveAccessibleName(
      new RegExp(`^Map of Mystery machine ${seed}\\.`),
    );
    expect(await region('Map').getByRole('img').getAttribute('aria-label')).not.toMatch(/×[248],/);
    await see(finding).toHaveCount(0);

    await page.getByRole('link', { name: 'a mystery' }).click();
    await page.getByRole('button', { name: 'Show the answer' }).click();
    await see(finding).toContainText('lanes');
    await page.getByRole('link', { name: 'Bench' }).click();
    await see(region('Result').locator(finding)).toContainText('lanes');
  });
});
