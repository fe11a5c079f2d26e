// The projector and the dashboard, as an instructor uses them while the content changes under them.
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { formatQuantity } from '../../labs/basics/units';
import { accessibilityProblems, launch, openPage, see } from '../support/browser';
import { serveClass } from '../support/class';
import { folderOf } from '../support/content';
import { moves, roomLesson } from '../support/room-lesson';
import { suiteNeeding } from '../support/tools';

const PLAN = 'version: 1\ntitle: Own plan\nsummary: Short.\nsteps:\n  - { minutes: 5, lesson: lanes }\n';

suiteNeeding(['chromium'], 'the instructor’s pages', () => {
  let browser, lab, content, page, projector, rate;
  beforeAll(async () => {
    content = folderOf({ 'lessons/room.md': roomLesson(), 'plans/own.yaml': PLAN });
    [browser, lab] = await Promise.all([launch(), serveClass({ args: ['--content', content] })]);
    await lab.instructor.send('PUT', '/machines/selected', { id: 'teaching-rig' });
    await lab.instructor.send('PATCH', '/class', { plan: 'own' });
    for (const [name, machine] of Object.entries({
      Ada: 'dual-4090',
      Bo: 'teaching-rig',
      Cy: 'teaching-rig',
    })) {
      const member = await lab.student(name);
      await member.send('PUT', '/machines/selected', { id: machine });
      const student = moves(member);
      await student.guess(5);
      rate = formatQuantity((await student.run(machine)).facts.copyRate);
      await student.answer('why', name === 'Ada' ? 1 : 0);
    }
    await lab.student('Late');

    page = await openPage(browser);
    await page.goto(`${lab.url}/teach${new URL(lab.instructorLink).hash}`);
    await page.getByRole('combobox', { name: 'Lesson', exact: true }).selectOption('room');
    projector = await openPage(browser, {
      viewport: { width: 1280, height: 720 },
      storageState: await page.context().storageState(),
    });
  }, 120_000);
  afterAll(async () => {
    await browser.close();
    await lab.stop();
    expect([...page.troubles, ...projector.troubles]).toEqual([]);
  });

  const press = (name) => projector.getByRole('button', { name }).click();

  it('holds back an outcome, and the slides after it, until the instructor shows it', async () => {
    const slide = projector.locator('.slide');
    await projector.goto(`${lab.url}/projector?lesson=room`);
    await see(slide).toContainText('Join the class');
    await projector.keyboard.press('ArrowRight');
    await see(slide).toContainText('How fast is a copy?');
    await see(slide).not.toContainText(/got|simulated/);

    await projector.keyboard.press('ArrowRight');
    await see(slide).toContainText('may give away the outcome');
    await see(slide).not.toContainText(/GB\/s|What set that/);
    await press('Go to that guess');
    await press('Show the outcome');
    await see(slide).toContainText(`2 students got ${rate}, simulated on Teaching rig`);
    await see(slide).toContainText(/1 student got .*4090/);
    expect(await accessibilityProblems(projector)).toEqual([]);

    await projector.keyboard.press('ArrowRight');
    await see(slide).toContainText(`The copy ran at ${rate}`);
    await projector.keyboard.press('ArrowLeft');
    await press('Hide the outcome');
    await projector.keyboard.press('ArrowRight');
    await press('Show this slide anyway');
    await see(slide).toContainText(`The copy ran at ${rate}`);
  });

  it('lists the choices, marks the right one only once revealed, and keeps its place through a reload', async () => {
    const choices = projector.getByRole('list', { name: 'The choices' }).getByRole('listitem');
    await see(choices).toHaveText(['The link', 'The memory']);
    await see(projector.locator('.slide')).not.toContainText(/right|Talking point/i);
    await press('Show the outcome');
    await projector.reload();
    await see(choices).toHaveText([/The link\s+2 students/, /The memory\s+✓ Right · 1 student/]);
    expect(await accessibilityProblems(projector)).toEqual([]);

    await press('Next');
    await press('Next');
    await see(projector.locator('.slide')).toContainText('How long does 6 GB take');
    await see(projector.locator('.slide')).not.toContainText('250');
    await press('Show the outcome');
    await see(projector.locator('.slide')).toContainText(/The answer: 250.ms/);
  });

  it('says beside the button how a run for the class ended, and who has yet to guess', async () => {
    await page.getByRole('button', { name: 'Run once for the whole class' }).click();
    await see(page.locator('.class-run')).toContainText(
      /done, simulated on Teaching rig\.\s+1 student will see it once they have guessed/,
    );
    await see(page.getByText('Run · 3 of 4 done')).toBeVisible();
  });

  it('shows a poll that failed, on the projector without the server’s words', async () => {
    const error = { code: 'bad-content', message: '/home/ada/lessons/room.md:3: wrong' };
    for (const screen of [page, projector])
      await screen.route(/\/api\/class(\/projection)?(\?|$)/, (route) =>
        route.fulfill({ status: 400, json: { error } }),
      );
    await see(page.locator('.stale')).toContainText(/has not been updated since.*room\.md:3/s);
    await see(projector.getByRole('alert')).toContainText('not up to date');
    await see(projector.locator('body')).not.toContainText('room.md');
    for (const screen of [page, projector]) await screen.unrouteAll();
    await see(page.locator('.stale')).toBeHidden();
    await see(projector.getByRole('alert')).toBeHidden();
  });

  it('follows an edit of the notes, a plan that has gone and a lesson that is renamed', async () => {
    await see(page.locator('details', { hasText: 'Your notes' })).toContainText('Start slowly.');
    writeFileSync(join(content, 'lessons/room.md'), roomLesson('Start briskly.'));
    await see(page.locator('details', { hasText: 'Your notes' })).toContainText('Start briskly.');

    rmSync(join(content, 'plans/own.yaml'));
    renameSync(join(content, 'lessons/room.md'), join(content, 'lessons/hall.md'));
    await see(page.getByText('The course has no lesson “room” now')).toBeVisible();
    await see(page.getByText('The plan that you chose has been renamed or removed')).toBeVisible();
    await see(projector.getByRole('alert')).toHaveText('That lesson cannot be shown. Choose another.');
    await lab.student('Newcomer');
    await see(page.getByRole('link', { name: 'Newcomer' })).toBeVisible();
    expect(await accessibilityProblems(page)).toEqual([]);

    await page.getByRole('combobox', { name: 'Lesson', exact: true }).selectOption('hall');
    await see(page.getByText('Guess · 0 of 5 done')).toBeVisible();
  });
});
