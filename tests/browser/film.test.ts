import { expect, it } from 'vitest';
import { see, usePage } from '../support/browser';
import { suiteNeeding } from '../support/tools';

/** Lets the test wait for frames, and count those that the page asks for meanwhile. */
function countFrames() {
  const request = window.requestAnimationFrame;
  let requested = 0;
  window.requestAnimationFrame = (callback) => {
    requested++;
    return request(callback);
  };
  window.framesRequested = async () => {
    const before = requested;
    for (let frame = 0; frame < 5; frame++) await new Promise((resolve) => request(resolve));
    return requested - before;
  };
}

suiteNeeding(['chromium'], 'a film', () => {
  const current = usePage();

  it('asks for frames only while it plays and can be seen', async () => {
    const { lab, page } = current;
    const frames = () => expect.poll(() => page.evaluate('framesRequested()'), { timeout: 20_000 });
    const press = (name) => page.getByRole('button', { name }).first().click();
    const time = page.getByLabel('Time', { exact: true });
    const setHidden = (value) =>
      page.evaluate((hidden) => {
        Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);

    /** A film that had merely reached its end would not still offer Pause. */
    async function waitsUnseen(hide, show) {
      await time.fill('0');
      await press('Play');
      await frames().toBeGreaterThan(3);
      await hide();
      await frames().toBe(0);
      await see(page.getByRole('button', { name: 'Pause' })).toBeAttached();
      await show();
      await frames().toBeGreaterThan(3);
    }

    await page.addInitScript(countFrames);
    await page.goto(`${lab.url}/bench`);
    await page.getByLabel('Experiment').selectOption({ label: 'Feed several GPUs at once' });
    await press(/Simulate on/);
    await press('Watch the traffic');
    await see(time).toBeVisible();
    await frames().toBe(0);

    await waitsUnseen(
      () => setHidden(true),
      () => setHidden(false),
    );
    await waitsUnseen(
      () => page.evaluate("document.body.style.paddingBottom = '300vh'; scrollTo(0, 1e6)"),
      () => time.scrollIntoViewIfNeeded(),
    );
    await press('Pause');
    await frames().toBe(0);

    await time.fill('0.995');
    await press('Play');
    await see(time).toHaveValue('1');
    await frames().toBe(0);
  });
});
