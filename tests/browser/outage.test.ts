// Whatever was opened or asked for while the server was down comes right by itself once it is back.
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { currentCard, launch, openPage, see, takeStep } from '../support/browser';
import { freePort, serveClass } from '../support/class';
import { proxyTo } from '../support/proxy';
import { suiteNeeding } from '../support/tools';

suiteNeeding(['chromium'], 'pages in an outage', () => {
  let browser, lab, options, proxy;
  let pages = [];
  let students = 0;

  beforeAll(async () => {
    const port = await freePort();
    proxy = await proxyTo(port);
    options = { port, args: ['--public-url', proxy.url] };
    [browser, lab] = await Promise.all([launch(), serveClass(options)]);
  });
  afterEach(async () => {
    proxy.comeBack();
    const troubles = pages.flatMap((page) => page.troubles);
    await Promise.all(pages.map((page) => page.context().close()));
    pages = [];
    expect(troubles).toEqual([]);
  });
  afterAll(async () => {
    await browser.close();
    proxy.stop();
    await lab.stop();
  });

  /** A new student's page, unless a member is given. `page.loads` counts how often it has loaded. */
  async function open(path, { origin = proxy.url, member } = {}) {
    member ??= await lab.student(`Student ${++students}`);
    const page = Object.assign(await openPage(browser), { member, loads: 0 });
    pages.push(page);
    const [name, value] = member.cookie().split('=');
    await page.context().addCookies([{ name, value, url: origin }]);
    page.on('load', () => page.loads++);
    await page.goto(origin + path);
    await see(page.locator('h1')).toBeVisible();
    return page;
  }

  const banner = (page) => page.getByText('This page will reconnect by itself');
  const follow = (page, name) => page.getByRole('link', { name }).first().click();
  const goTo = (page, path) =>
    page.evaluate((address) => {
      history.pushState(null, '', address);
      dispatchEvent(new PopStateEvent('popstate'));
    }, path);

  function goDownFirst(route) {
    proxy.goDown();
    return route.continue();
  }

  it('brings back the lesson, the course, the report and a card after kill -9', async () => {
    const origin = lab.url;
    const [lesson, course, report, card] = await Promise.all(
      ['/lessons/your-machine', '/glossary', '/report', '/lessons/your-machine'].map((path) =>
        open(path, { origin }),
      ),
    );
    // These two have their code already, and lack only the server's reply. The course lacks its code too.
    await follow(lesson, 'Course');
    await follow(report, 'Glossary');
    await see(lesson.locator('home-page')).toBeVisible();
    await see(report.locator('glossary-page')).toBeVisible();

    await lab.stop('SIGKILL');
    await follow(lesson, 'Pinned');
    await follow(lesson, 'Course');
    await lesson.goBack();
    await follow(course, 'Course');
    await report.goBack();
    await currentCard(card).getByRole('textbox').fill('50');
    await card.keyboard.press('Enter');
    await see(currentCard(card).getByRole('alert')).toContainText('not answering');
    for (const page of pages) await see(banner(page)).toBeVisible();
    lab = await serveClass({ ...options, data: lab.data });

    await see(lesson.locator('predict-card')).toBeVisible();
    await see(course.getByRole('link', { name: 'Begin: Your machine' })).toBeVisible();
    await see(report.getByRole('heading', { name: 'Lab report' })).toBeVisible();
    for (const page of pages) await see(page.getByText('not answering')).toHaveCount(0);
    await see(currentCard(card).getByRole('textbox')).toHaveValue('50');
    expect([lesson.loads, report.loads, card.loads]).toEqual([1, 1, 1]);
  }, 120_000);

  it('brings back the Bench, a mystery and the dashboard behind a proxy that answers in JSON', async () => {
    const [bench, mystery, dashboard] = await Promise.all([
      open('/glossary'),
      open('/mystery/1'),
      open('/glossary', { member: lab.instructor }),
    ]);
    proxy.goDown('{"message": "Bad gateway"}');
    await follow(bench, 'Bench');
    await goTo(mystery, '/mystery/2');
    await follow(dashboard, 'Class');
    for (const page of pages) await see(banner(page)).toBeVisible();
    proxy.comeBack();

    await see(bench.getByRole('heading', { name: 'Your runs' })).toBeVisible();
    await see(mystery.getByRole('heading', { name: 'Where is the fault?' })).toBeVisible();
    await see(mystery.locator('.two-columns')).toHaveCSS('display', 'grid');
    await see(dashboard.locator('.invitation')).toContainText(lab.code);
    await see(dashboard.locator('.invitation')).not.toHaveCSS('display', 'block');
    for (const page of pages) await see(page.getByText('not answering')).toHaveCount(0);
  }, 120_000);

  it('follows a run that was under way to its end', async () => {
    const page = await open('/lessons/pinned-memory');
    await takeStep(page);
    await page.route('**/events', goDownFirst, { times: 1 });
    await currentCard(page).getByRole('button', { name: 'Simulate on' }).click();
    await see(currentCard(page)).toContainText('Waiting for the lab’s server to come back');
    proxy.comeBack();
    await see(page.locator('result-chart figure').first()).toBeVisible();
    await see(page.getByRole('alert')).toHaveCount(0);
  });

  it('fetches the code of a chart that was first needed in the outage, and keeps what is typed', async () => {
    const page = await open('/bench');
    const goDownAfter = async (route) => {
      const response = await route.fetch();
      proxy.goDown();
      await route.fulfill({ response });
    };
    await page.route('**/events', goDownAfter, { times: 1 });
    await page.locator('run-setup select').first().selectOption('host-copy');
    await page.getByRole('button', { name: 'Simulate on' }).click();
    await see(banner(page)).toBeVisible();
    proxy.comeBack();
    await see(page.locator('result-view result-chart figure').first()).toBeVisible();
    await see(page.locator('run-setup select').first()).toHaveValue('host-copy');
    await see(page.getByRole('alert')).toHaveCount(0);
    expect(page.loads).toBe(1);
  });

  it('sends a program’s draft that was written in the outage', async () => {
    const page = await open('/lessons/first-kernel');
    const editor = page.locator('program-editor').getByRole('textbox').first();
    await see(page.locator('.ahead')).toBeVisible();
    await see(editor).toBeVisible();
    proxy.goDown();
    await editor.fill('// written in the outage');
    await see(page.getByRole('alert')).toContainText('Your draft is not saved.');
    proxy.comeBack();
    await see(page.getByRole('alert')).toHaveCount(0);
    const { body } = await page.member.send('GET', '/lessons/first-kernel');
    expect(Object.values(body.work.drafts)).toEqual(['// written in the outage']);
  });

  it('starts the builder’s predictions, whose worker could not be fetched', async () => {
    const page = await open('/glossary');
    await page.context().route('**/forecast-worker-*.js', goDownFirst, { times: 1 });
    await follow(page, 'Builder');
    await see(banner(page)).toBeVisible();
    proxy.comeBack();
    await see(page.locator('machine-builder')).toContainText(/Examples trained on\s+\d/);
  });

  it('reloads once for code that stays away, and then says so', async () => {
    const page = await open('/glossary');
    await page.route('**/assets/code-page-*.js', (route) => route.abort());
    await follow(page, 'Code');
    await see(page.getByRole('alert')).toContainText('could not be loaded');
    expect(page.loads).toBe(2);

    await page.unrouteAll();
    await page.getByRole('button', { name: 'Try again' }).click();
    await see(page.locator('code-page .cm-editor')).toBeVisible();
  });
});
