import { beforeEach, expect, it } from 'vitest';
import { finishLesson, see, usePage } from '../support/browser';
import { suiteNeeding } from '../support/tools';

suiteNeeding(['chromium'], 'the reader’s place', () => {
  const current = usePage();
  let lab, page;
  beforeEach(() => ({ lab, page } = current));
  const topOf = (locator) => locator.evaluate((element) => element.getBoundingClientRect().top);
  const isAt = (locator, top) =>
    expect.poll(async () => Math.abs((await topOf(locator)) - top), { timeout: 20_000 }).toBeLessThan(2);
  const scrollTo = (locator, top) =>
    locator.evaluate((element, wanted) => scrollBy(0, element.getBoundingClientRect().top - wanted), top);
  /** A real click would first scroll to the link. */
  const follow = (name) => page.getByRole('link', { name, exact: true }).dispatchEvent('click');
  const heading = () => page.locator('article > h2').nth(2);
  const chartsAreDrawn = () => see(page.locator('result-chart svg').first()).toBeVisible();

  async function openFinishedLesson() {
    await page.goto(`${lab.url}/lessons/pinned-memory`);
    await finishLesson(page);
  }

  it.each([1280, 375])(
    'is kept through reload, Back and Forward, at a width of %i',
    async (width) => {
      await page.setViewportSize({ width, height: 700 });
      await openFinishedLesson();
      // This is closed again after the reload, so the page above the place is shorter.
      await page.getByRole('button', { name: 'Show the numbers' }).first().click();
      await scrollTo(heading(), 5);
      await page.reload();
      await chartsAreDrawn();
      await isAt(heading(), 5);

      await scrollTo(heading(), 250);
      await follow('Glossary');
      const term = page.locator('dt').nth(20);
      await see(term).toBeAttached();
      expect(await page.evaluate('scrollY')).toBe(0);
      await scrollTo(term, 300);

      await page.goBack();
      await chartsAreDrawn();
      await isAt(heading(), 250);
      await page.goForward();
      await isAt(term, 300);
    },
    120_000,
  );

  it('goes to the heading that an address names, and back from one that a link names', async () => {
    await openFinishedLesson();
    const address = `${page.url()}#${await heading().getAttribute('id')}`;
    await page.goto('about:blank');
    await page.goto(address);
    await chartsAreDrawn();
    const underHeader = 72;
    await isAt(heading(), underHeader);

    await scrollTo(heading(), 400);
    await page.locator('lesson-side a[href^="#"]').first().click();
    await isAt(page.locator('article > h2').first(), underHeader);
    await page.goBack();
    await isAt(heading(), 400);
  }, 120_000);

  it('is held while the page grows, and let go once the reader scrolls', async () => {
    await page.goto(`${lab.url}/glossary`);
    const term = page.locator('dt').nth(20);
    const growAbove = (pixels) =>
      page.locator('h1').evaluate(async (title, height) => {
        title.style.height = `${height}px`;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      }, pixels);
    await scrollTo(term, 300);
    await page.reload();
    await isAt(term, 300);
    await growAbove(500);
    await isAt(term, 300);

    await page.mouse.wheel(0, -100_000);
    await expect.poll(() => page.evaluate('scrollY')).toBe(0);
    await growAbove(500);
    await growAbove(600);
    expect(await page.evaluate('scrollY')).toBe(0);
  });
});
