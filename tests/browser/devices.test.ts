// Signing in and out of a class: by link and by form, in several tabs and on several devices.
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { currentCard, isAccessible, launch, openPage, see } from '../support/browser';
import { freePort, serveClass } from '../support/class';
import { suiteNeeding } from '../support/tools';

suiteNeeding(['chromium'], 'devices and joining', () => {
  let browser, lab, address;
  let devices = [];

  beforeAll(async () => {
    const port = await freePort();
    address = `http://lab.test:${port}`;
    [browser, lab] = await Promise.all([
      launch(['--disable-gpu', '--no-proxy-server', '--host-resolver-rules=MAP lab.test 127.0.0.1']),
      serveClass({ port, args: ['--public-url', address] }),
    ]);
  });
  afterEach(async () => {
    const troubles = devices.flatMap((page) => page.troubles);
    await Promise.all(devices.map((page) => page.context().close()));
    devices = [];
    expect(troubles).toEqual([]);
  });
  afterAll(async () => {
    await browser.close();
    await lab.stop();
  });

  async function device(url) {
    const page = await openPage(browser);
    devices.push(page);
    await page.goto(url);
    return page;
  }

  async function anotherTab(page, path) {
    const tab = await page.context().newPage();
    await tab.goto(address + path);
    return tab;
  }

  async function enrol(nickname) {
    const member = await lab.student(nickname);
    const { personalCode } = (await member.send('GET', '/me')).body;
    return { ...member, personalCode, link: `${address}/#${personalCode.replaceAll('-', '')}` };
  }

  const isSignedInAs = (page, name) =>
    see(page.getByRole('navigation').getByRole('link', { name, exact: true })).toBeVisible();
  const showsJoinForm = (page) => see(page.locator('join-page form')).toBeVisible();
  const signOut = (page) => page.getByRole('button', { name: 'Sign out' }).click();

  async function idOf(name) {
    const { roster } = (await lab.instructor.send('GET', '/class')).body;
    return roster.find(({ nickname }) => nickname === name).id;
  }

  async function addressesInHistory(page) {
    const session = await page.context().newCDPSession(page);
    const { entries } = await session.send('Page.getNavigationHistory');
    return entries.map(({ url }) => url).join(' ');
  }

  it('takes the instructor’s link in a tab at /teach, and signs every tab out', async () => {
    const lectern = await device(`${address}/teach`);
    await showsJoinForm(lectern);
    await lectern.goto(lab.instructorLink);
    await see(lectern.locator('.invitation')).toContainText(lab.code);
    expect(await addressesInHistory(lectern)).not.toContain('#');

    const projector = await anotherTab(lectern, '/projector');
    await see(projector.locator('body')).toContainText(lab.code);
    await isAccessible(lectern);
    await signOut(lectern);
    await showsJoinForm(lectern);
    await showsJoinForm(projector);
    await lectern.goBack();
    await showsJoinForm(lectern);
    expect(await lectern.context().cookies()).toEqual([]);

    await lectern.goto(lab.instructorLink);
    await see(projector.locator('body')).toContainText(lab.code);
  });

  it('warns a student who signs out, and leaves the next person nothing of theirs', async () => {
    const ada = await enrol('Ada');
    const page = await device(ada.link);
    await page.getByRole('link', { name: 'Builder' }).click();
    await page.getByRole('textbox', { name: 'Its name' }).fill('Ada’s secret design');

    const headerHeight = async () => (await page.locator('header.top').boundingBox()).height;
    await page.setViewportSize({ width: 1024, height: 768 });
    expect(await headerHeight()).toBeLessThan(70);

    const warnings = [];
    page.once('dialog', (dialog) => {
      warnings.push(dialog.message());
      return dialog.dismiss();
    });
    await signOut(page);
    expect(warnings).toEqual([expect.stringContaining(ada.personalCode)]);
    await isSignedInAs(page, 'Ada');

    page.once('dialog', (dialog) => dialog.accept());
    await signOut(page);
    await showsJoinForm(page);
    expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('Ada');
  });

  it('signs in by a personal link over someone else, in every tab, and passes on no draft', async () => {
    const [grace, alan] = await Promise.all([enrol('Grace'), enrol('Alan')]);
    const page = await device(grace.link);
    await isSignedInAs(page, 'Grace');
    const builder = await anotherTab(page, '/builder');
    await builder.getByRole('textbox', { name: 'Its name' }).fill('Grace’s design');
    const lesson = await anotherTab(page, '/lessons/first-kernel');
    await see(lesson.locator('.ahead')).toBeVisible();
    await lesson.route('**/draft', (route) => route.abort());
    await lesson.locator('program-editor').getByRole('textbox').first().fill('// Grace’s');
    await see(lesson.getByRole('alert')).toContainText('Your draft is not saved.');
    await lesson.unrouteAll();

    await page.goto(`${address}/#${alan.personalCode.toLowerCase()}`);
    for (const tab of [page, builder, lesson]) await isSignedInAs(tab, 'Alan');
    expect(await addressesInHistory(page)).not.toContain('#');
    await see(builder.getByRole('textbox', { name: 'Its name' })).not.toHaveValue('Grace’s design');
    await see(lesson.locator('.ahead')).toBeVisible();
    expect((await alan.send('GET', '/lessons/first-kernel')).body.work.drafts).toEqual({});
  });

  it('says that a personal link is wrong, and offers the form', async () => {
    const edsger = await enrol('Edsger');
    const page = await device(`${address}/#ABCD2345EFGH`);
    await see(page.getByRole('alert')).toContainText('That link does not work');
    expect(page.url()).toBe(`${address}/`);
    await page.getByLabel('Your personal code').fill(edsger.link);
    await page.keyboard.press('Enter');
    await isSignedInAs(page, 'Edsger');

    await page.goto(`${address}/#ABCD2345EFG`);
    await see(page.getByRole('alert')).toContainText('That link does not work');
    await isAccessible(page);
    await page.getByRole('button', { name: 'Stay signed in as Edsger' }).click();
    await see(page.locator('home-page')).toBeVisible();
  });

  it('offers a box for the new code when the class’s link is an old one', async () => {
    const page = await device(`${address}/#ABCD2345EFGH6789`);
    await page.getByLabel('A nickname').fill('Barbara');
    await page.keyboard.press('Enter');
    await see(page.getByRole('alert')).toContainText('That link is not this class’s');
    await see(page.getByLabel('The class’s code')).toBeFocused();
    await page.keyboard.type(`${lab.code}\n`);
    await isSignedInAs(page, 'Barbara');
    expect(page.url()).toBe(`${address}/`);
  });

  it('keeps a deep link through joining, and takes no heading for a code', async () => {
    // As long as the class's link and a personal code, and of their alphabet.
    const deepLink = `${address}/lessons/your-machine?from=mail#afewmeasurements`;
    const page = await device(deepLink);
    await page.getByLabel('The class’s code').fill(lab.code);
    await page.getByLabel('A nickname').fill('Donald');
    await page.keyboard.press('Enter');
    await see(page.locator('predict-card')).toBeVisible();
    expect(page.url()).toBe(deepLink);

    await page.goto(`${address}/lessons/your-machine#measurements`);
    await see(page.locator('predict-card')).toBeVisible();
    expect(page.url()).toContain('#measurements');
  });

  it('tells a removed student, at the time, on coming back, and by their link', async () => {
    const ken = await enrol('Ken');
    const [online, away] = await Promise.all([device(ken.link), device(ken.link)]);
    for (const page of [online, away]) await isSignedInAs(page, 'Ken');
    await away.goto('about:blank');
    await lab.instructor.send('DELETE', `/class/students/${await idOf('Ken')}`);

    await away.goto(address);
    for (const page of [online, away, await device(ken.link)])
      await see(page.getByRole('alert')).toContainText('removed');

    await signOut(away);
    await see(away.getByRole('alert')).toHaveCount(0);
    await showsJoinForm(away);
  });

  it('does not tell a student whose link was replaced that they were removed', async () => {
    const page = await device((await enrol('Niklaus')).link);
    await see(page.locator('home-page')).toBeVisible();
    await lab.instructor.send('POST', `/class/students/${await idOf('Niklaus')}/link`);
    await see(page.getByRole('alert')).toContainText('Your link may have been replaced');
  });

  it('catches up with a guess that was locked on another device, with or without the news', async () => {
    const { link } = await enrol('Frances');
    const [laptop, phone, tablet] = await Promise.all([device(link), device(link), device(link)]);
    await isSignedInAs(tablet, 'Frances');
    // Its news never comes, as on a connection that has silently dropped.
    await tablet.route('**/api/news', () => undefined);
    for (const page of [laptop, phone, tablet]) {
      await isSignedInAs(page, 'Frances');
      await page.goto(`${address}/lessons/your-machine`);
      await see(page.locator('predict-card')).toBeVisible();
    }
    await currentCard(laptop).getByRole('textbox').fill('50');
    await laptop.keyboard.press('Enter');
    await see(laptop.locator('predict-card')).toContainText('locked: 50');

    await currentCard(tablet).getByRole('textbox').fill('7');
    await tablet.keyboard.press('Enter');
    await see(tablet.locator('predict-card')).toContainText('locked: 50');
    await see(tablet.locator('run-card')).toBeVisible();
    await see(phone.locator('predict-card')).toContainText('locked: 50');
    await see(tablet.locator('article')).not.toContainText(/start the lesson again/i);
  });

  it('shows the content’s problems to the instructor, and never on the projector', async () => {
    const page = await device(lab.instructorLink);
    await isSignedInAs(page, 'Class');
    await page.addInitScript(() => {
      window.EventSource = class extends EventSource {
        constructor(url) {
          super(url);
          this.addEventListener('open', () => {
            window.tell = (news) => this.onmessage({ data: JSON.stringify(news) });
          });
        }
      };
    });
    async function tell(problems) {
      await page.waitForFunction(() => window.tell);
      await page.evaluate((news) => window.tell(news), { type: 'content-problems', problems });
    }
    const problems = ['One lesson was left out:', 'lessons/mine.md:3: A typo.'];

    await page.reload();
    await tell(problems);
    await see(page.getByRole('alert')).toHaveText(problems.join('\n'));
    await tell([]);
    await see(page.getByRole('alert')).toHaveCount(0);

    await page.goto(`${address}/projector/`);
    await tell(problems);
    await see(page.locator('projector-page')).toContainText(lab.code);
    await see(page.locator('body')).not.toContainText('mine.md');
    await page.evaluate(() => document.querySelector('a[href="/glossary"]').click());
    await see(page.getByRole('alert')).toContainText('mine.md');
    await page.getByRole('button', { name: 'Hide' }).click();
    await see(page.getByRole('alert')).toHaveCount(0);
  });
});
