import { expect, it } from 'vitest';
import { see, usePage } from '../support/browser';
import { suiteNeeding } from '../support/tools';

suiteNeeding(['chromium'], 'what a page says of a result', () => {
  const current = usePage();
  const result = () => current.page.getByRole('region', { name: 'Result' });

  async function openBench(machine, experiment) {
    const { page, lab } = current;
    await page.goto(`${lab.url}/bench`);
    await page.getByLabel('Run on').selectOption(machine);
    await page.getByLabel('Experiment').selectOption(experiment);
  }
  const run = () => current.page.getByRole('button', { name: /^(Simulate|Replay) on/ }).click();

  it('shows the true sum of unequal copies', async () => {
    await openBench('teaching-rig', 'shared-uplink');
    for (const name of ['2', '3', '0', '1'])
      await current.page.getByRole('checkbox', { name, exact: true }).click();
    await run();
    await result().getByRole('button', { name: 'Show the numbers' }).click();
    const row = (name) => result().getByRole('row', { name });
    await see(row('Sum of all, while all ran')).toContainText(/33\sGB\/s/);
    await see(row('Equal copies, until the last was done')).toContainText(/13\.2\sGB\/s/);
  });

  it('predicts the true sum in the builder', async () => {
    const { page, lab } = current;
    await page.goto(`${lab.url}/builder`);
    await page.getByLabel('Start from').selectOption('teaching-rig');
    const { facts } = await lab.run({
      experiment: 'shared-uplink',
      machine: 'teaching-rig',
      params: { gpus: 'all', size: '32MiB' },
    });
    expect(facts.sumTogether.value).toBeGreaterThan(1.5 * facts.total.value);
    await see(page.locator('machine-builder').last()).toContainText(
      new RegExp(`Uploads to all at once, in sum\\s+${Number(facts.sumTogether.value.toPrecision(3))}`),
    );
  });

  it('blames addresses, and not the seating, for zeros that only peers deliver', async () => {
    await openBench('dual-4090', 'peer-verify');
    await run();
    await see(result()).toContainText('So suspect whatever handles a peer’s address');
    await see(result()).not.toContainText('seating');
  });

  it('speaks of no process after a simulated hang', async () => {
    await openBench('dual-4090', 'conjugate-gradient');
    await run();
    await see(result()).toContainText('On this simulated machine some work can never finish');
    await see(result()).not.toContainText(/nvidia-smi|process/);
  });
});
