import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeEach, expect, it } from 'vitest';
import { BROWSER_EXPERIMENTS } from '../../labs/browser/experiments';
import { accessibilityProblems, finishLesson, see, takeStep, usePage, WEBGPU } from '../support/browser';
import { suiteNeeding } from '../support/tools';

/** In each starter, what the solution replaces, and a wrong answer that a learner might well give instead. */
const SHADERS = [
  [
    'your-machine',
    '  destination[thread] = source[thread];',
    'for (var i = thread; i < words - threads; i += threads) { destination[i] = source[i]; }',
    'was never written',
  ],
  [
    'where-data-lives',
    '  return thread * turns + turn;',
    'return turn * turns + thread;',
    'no thread ever takes word',
  ],
  [
    'trust-but-verify',
    /if \(arrived\[i\] == [^}]*\}/,
    'if ((i > 0 && arrived[i] - arrived[i - 1] != sent.step) || arrived[i] == 0 || arrived[i] == 0xdeadbeef) { atomicAdd(&wrong, 1); }',
    'shifted by a word',
  ],
  ['bus-bound', '  atomicStore(&total, data[id.x]);', 'atomicAdd(&total, data[id.x]);', 'and should be'],
];

suiteNeeding(['chromium'], 'WebGPU', () => {
  const current = usePage(WEBGPU);
  let lab, page;
  beforeEach(() => {
    lab = current.lab;
    page = current.page;
  });
  const button = (name) => page.getByRole('button', { name }).first();

  async function reach(lesson, selector) {
    await page.goto(`${lab.url}/lessons/${lesson}`);
    await see(page.locator('.ahead')).toBeVisible();
    while (!(await page.locator(selector).count())) await takeStep(page);
  }

  async function runAtBench(title, label = /Run in this browser|Simulate on/) {
    await page.getByLabel('Experiment').selectOption({ label: title });
    await button(label).click();
    await see(page.getByRole('heading', { name: title })).toBeVisible({ timeout: 60_000 });
  }

  it('runs and verifies every experiment, and calls a software adapter one', async () => {
    await page.goto(`${lab.url}/bench`);
    for (const { title } of BROWSER_EXPERIMENTS) {
      await runAtBench(title);
      await see(page.locator('result-view')).toContainText(
        /measured by WebGPU on a software adapter, .*swiftshader.*✓ Data checked/is,
      );
    }
    const { runs } = (await lab.send('GET', '/runs')).body;
    expect(runs.map(({ status, source }) => `${status} ${source}`)).toEqual(
      BROWSER_EXPERIMENTS.map(() => 'ok measured'),
    );
  }, 180_000);

  it('gives no speed for an upload that did not arrive', async () => {
    await page.addInitScript(() => {
      const write = GPUQueue.prototype.writeBuffer;
      GPUQueue.prototype.writeBuffer = function (buffer, offset, data) {
        if (data.length < 1000) write.call(this, buffer, offset, data);
      };
    });
    await page.goto(`${lab.url}/bench`);
    await runAtBench('Copy within the browser’s GPU');
    await see(page.locator('result-view')).toContainText(
      /The data arrived wrong.*Upload from a JavaScript array.*still holds the poison/s,
    );
  });

  it('puts its figures in the lesson’s prose', async () => {
    await reach('your-machine', 'shader-form');
    await button('Run in this browser').click();
    await see(page.locator('article')).toContainText(
      /the CPU is imitating one. It copied at\s+[\d.]+.GB\/slive/,
    );
  });

  it.each(SHADERS)(
    'marks the shader of %s',
    async (lesson, gap, plausible, complaint) => {
      const text = readFileSync(`content/lessons/${lesson}.md`, 'utf8');
      const [starter, solution] = [...text.matchAll(/```wgsl\n(.*?)```/gs)].map(([, code]) => code);
      const card = page.locator('question-card:has(shader-form)');
      async function attempt(filler) {
        await card.getByLabel('Your shader').fill(starter.replace(gap, () => filler));
        await button('Run and check').click();
        await see(card.locator('.verdict')).toBeFocused({ timeout: 60_000 });
        return card.locator('.verdict').innerText();
      }
      await reach(lesson, 'shader-form');
      expect(JSON.stringify((await lab.send('GET', `/lessons/${lesson}`)).body)).not.toContain(
        solution.trim().split('\n')[0],
      );

      await button('Run and check').click();
      await see(card.locator('.verdict')).toBeFocused({ timeout: 60_000 });
      await see(card.locator('.verdict')).toContainText('Not quite');
      expect(await attempt(plausible)).toContain(complaint);
      const line = starter.replace(gap, '§').split('§')[0].split('\n').length;
      expect(await attempt('let x = nonsense;')).toMatch(
        new RegExp(`Line ${line}: unresolved value 'nonsense'`),
      );
      await see(card.locator('.cm-lintRange-error')).toHaveText('nonsense');

      await page.reload();
      await see(card.getByLabel('Your shader')).toContainText('nonsense');
      expect(await attempt(solution)).toContain('Right on fresh random input');
      await see(card).toContainText('✓ Right');
      await see(card.getByRole('img', { name: /Before: .*\d.*After: .*\d/ })).toBeVisible();
      expect(await accessibilityProblems(page)).toEqual([]);
    },
    180_000,
  );

  it.each([
    ['Feed several GPUs at once', 'Watch the traffic', '0.7', /fullest link is Host bridge 0 to Switch 0/],
    [
      'Make managed pages move',
      'Watch the pages',
      '0.5',
      /Host memory[\d,]{5} pages\s*GPU memory[\d,]{5} pages/,
    ],
  ])('draws %s, and can be scrubbed', async (title, panel, position, words) => {
    await page.goto(`${lab.url}/bench`);
    await runAtBench(title);
    await button(panel).click();
    await page.getByLabel('Time', { exact: true }).fill(position);
    await see(page.locator('result-view')).toContainText(words);

    const picture = (style) => page.locator('.screen').screenshot({ style });
    const blank = await picture('canvas { visibility: hidden }');
    // An empty canvas adds nothing to the image, and a drawing adds kilobytes.
    await expect
      .poll(async () => (await picture()).length - blank.length, { timeout: 20_000 })
      .toBeGreaterThan(1500);
    expect(await accessibilityProblems(page)).toEqual([]);
  });

  it.each([
    ['no WebGPU', () => delete Navigator.prototype.gpu, 'This browser has no WebGPU.'],
    ['no adapter', () => (GPU.prototype.requestAdapter = async () => null), 'offers no GPU for it.'],
  ])('with %s says so, and the lesson can be finished', async (_, sabotage, sentence) => {
    await page.addInitScript(sabotage);
    await page.goto(`${lab.url}/lessons/your-machine`);
    await finishLesson(page);
    await see(page.locator('.card.webgpu')).toContainText(sentence);
    await see(button('Run in this browser')).toBeHidden();
    await page
      .locator('question-card:has(shader-form)')
      .getByRole('button', { name: 'Show the answer' })
      .click();
    await see(page.locator('article')).toContainText('grid-stride loop');
    await button('Watch the traffic').click();
    await see(page.locator('traffic-film')).toContainText(new RegExp(`${sentence}.*The fullest link`, 's'));
  });

  it('with a lost device says so, and the lesson can be finished', async () => {
    await page.addInitScript(() => {
      const request = GPUAdapter.prototype.requestDevice;
      GPUAdapter.prototype.requestDevice = async function (wishes) {
        const device = await request.call(this, wishes);
        device.queue.submit = () => device.destroy();
        return device;
      };
    });
    await page.goto(`${lab.url}/lessons/your-machine`);
    await finishLesson(page);
    await button('Run in this browser').click();
    await see(page.locator('.card.webgpu')).toContainText('The browser took its GPU away.');
    await button('Run and check').click();
    await see(page.locator('shader-form')).toContainText('The browser took its GPU away.');
    await see(page.locator('.finish')).toBeVisible();
  });

  it('keeps the first page under 150 kB of gzipped script', async () => {
    const scripts = [];
    page.on('response', (response) => {
      if (response.url().endsWith('.js')) scripts.push(response.body());
    });
    await page.goto(lab.url, { waitUntil: 'networkidle' });
    const bodies = await Promise.all(scripts);
    expect(bodies.reduce((total, body) => total + gzipSync(body).length, 0)).toBeLessThan(150_000);
    expect(bodies.join('')).not.toMatch(/cm-editor|@compute|plot-d6a7b5/);
  });
});
