// Every test program and every example, through the server and the simulator.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DIAGNOSTIC_CODES } from '../../labs/result/program';
import { resultSchema } from '../../labs/result/result';
import { root } from '../../scripts/paths.js';
import { serve } from '../support/lab';
import { RIGHT, rightProgram, WRONG } from './corpus';

let lab;
beforeAll(async () => (lab = await serve()));
afterAll(() => lab.stop());

const run = (program, request) => lab.run({ program, machine: 'teaching-rig', ...request });

describe('a right program', { timeout: 120_000 }, () => {
  it.each(RIGHT)('prints what nvcc’s does, with no diagnostic: $name', async ({ program, stdout }) => {
    const result = await run(program);
    expect(result.program).toMatchObject({ stdout, exitCode: 0, diagnostics: [], notes: [] });
    expect(resultSchema.parse(result)).toMatchObject({
      status: 'ok',
      outcome: 'passed',
      source: 'simulated',
    });
  });

  it.each([{ slices: 3 }, { machine: 'dual-6000-ada' }, { machine: 'dual-4090', changes: ['new-driver'] }])(
    'is right on %j too',
    async (request) => {
      const { program } = await run(rightProgram('peers'), request);
      expect(program).toMatchObject({ stdout: '21 after 6 launches\n', diagnostics: [] });
    },
  );
});

describe('a wrong program', { timeout: 120_000 }, () => {
  it.each(WRONG)('gets one diagnostic, at its lines: $name', async ({ program, expected, words }) => {
    const report = (await run(program)).program;
    const [{ severity, code, line, otherLine, message, file, lesson }, ...others] = report.diagnostics;
    expect({ severity, code, line, otherLine }).toEqual(expected);
    expect(message.replaceAll('\u00a0', ' ')).toContain(words);
    expect([file, others]).toEqual(['program.cu', []]);
    // Each one that ends has checked the errors that CUDA returned to it.
    expect([0, null]).toContain(report.exitCode);
    if (lesson) expect((await lab.send('GET', `/lessons/${lesson}`)).status).toBe(200);
  });

  it('exists for every code', () => {
    expect(new Set(WRONG.map(({ expected }) => expected.code))).toEqual(new Set(DIAGNOSTIC_CODES));
  });
});

describe('the playground’s examples', { timeout: 120_000 }, () => {
  const folder = join(root, 'web/components/code-page/examples');
  it.each(readdirSync(folder))('%s does what it says, on seven GPUs and on slices', async (name) => {
    for (const request of [{}, { slices: 2 }]) {
      const { program } = await run(readFileSync(join(folder, name), 'utf8'), request);
      expect(program.diagnostics.map(({ code }) => code)).toEqual(
        name === 'missing-event.cu' ? ['race'] : [],
      );
      expect(program.exitCode).toBe(0);
    }
  });
});
