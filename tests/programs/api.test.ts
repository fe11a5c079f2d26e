// Programs through POST /api/runs.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { serveClass } from '../support/class';
import { serve } from '../support/lab';
import { wrongProgram } from './corpus';

const machine = 'teaching-rig';
const saying = (text) => ({ machine, program: `#include <cstdio>\nint main() { puts("${text}"); }` });

describe('a program on the server', { timeout: 120_000 }, () => {
  let lab;
  beforeAll(async () => (lab = await serve()));
  afterAll(() => lab.stop());

  const carriesOn = async () =>
    expect((await lab.run(saying('still here'))).program.stdout).toBe('still here\n');

  it('is kept in the history with its source, through a restart, and can be exported', async () => {
    const request = { ...saying('kept'), file: 'kept.cu', args: ['a b'] };
    const id = await lab.start(request);
    await lab.until(id, 'done');
    await lab.stop();
    lab = await serve({ data: lab.data });
    expect((await lab.send('GET', '/runs')).body.runs).toMatchObject([
      { id, experiment: 'program', params: { file: 'kept.cu', args: ['a b'] } },
    ]);
    expect((await lab.send('GET', `/runs/${id}`)).body.result.program).toMatchObject({
      source: request.program,
      stdout: 'kept\n',
    });
    expect((await lab.send('GET', `/export?format=csv&runs=${id}`)).body).toContain(
      `${id},program,Teaching rig,simulated,ok,passed`,
    );
  });

  it.each(['Compiling', 'Simulating'])('can be cancelled while it is %s', async (title) => {
    const id = await lab.start({
      machine,
      program: `${wrongProgram('endless-host')}// ${title} ${Date.now()}`,
    });
    for await (const event of lab.events(id)) if (event.title === title) break;
    expect((await lab.send('DELETE', `/runs/${id}`)).body.result).toMatchObject({
      status: 'cancelled',
      program: { exitCode: null },
    });
    await carriesOn();
  });

  const doubling = (count, line) =>
    Array.from({ length: count }, (_, level) => line(level + 1, level)).join('\n');
  it.each([
    [
      'macro',
      `#define M0 x++;\n${doubling(40, (level, below) => `#define M${level} M${below} M${below}`)}\nint main() { int x = 0; M40 }`,
    ],
    [
      'template',
      'template <int N, class T> struct B { B<N - 1, T*> a; B<N - 1, T(*)()> b; };\ntemplate <class T> struct B<0, T> {};\nB<40, int>* p = new B<40, int>;\nint main() {}',
    ],
    ['array', 'int huge[1 << 28] = {1};\nint main(int argc, char**) { return huge[argc]; }'],
    ['include', '#include "program.cu"\nint main() {}'],
  ])('ends a %s that explodes, and carries on', async (_, program) => {
    const { diagnostics, compiled } = (await lab.run({ machine, program })).program;
    expect([compiled, diagnostics[0].severity]).toEqual([false, 'error']);
    expect(diagnostics[0].message).toMatch(/limit|memory|too deeply|too large/);
    await carriesOn();
  });

  it('has no environment, input or sockets, and crashes as it would after nvcc', async () => {
    const program = `#include <cstdio>
      int main(int argc, char**) { printf("%d %d", getenv("PATH") != nullptr, getchar()); return 1000 / (argc - 1); }`;
    expect((await lab.run({ machine, program })).program).toMatchObject({
      stdout: '0 -1',
      exitCode: 136,
      stderr: expect.stringContaining('zero'),
    });
    const socket = 'extern "C" int socket(int, int, int);\nint main() { return socket(2, 1, 0); }';
    expect((await lab.run({ machine, program: socket })).program.diagnostics).toMatchObject([
      { code: 'unsupported', line: 2 },
    ]);
  });

  it('is no probe of a mystery, and tells nothing of its fault', async () => {
    const result = await lab.run({ ...saying('probe'), machine: 'mystery-7' });
    expect([result.status, result.description.faults]).toEqual(['ok', []]);
    expect((await lab.send('GET', '/mysteries/7')).body.probes).toEqual([]);
  });

  it.each([
    [{ program: '' }, 400, /empty/],
    [{ program: 5 }, 400, /program/],
    [{ program: 'int main() {}', experiment: 'timing' }, 400, /experiment/],
    [{ program: 'int main() {}', args: 'a b' }, 400, /args/],
    [{ program: 'int main() {}', args: Array(65).fill('a') }, 400, /at most 64 arguments/],
    [{ program: 'int main() {}', file: '../x.cu' }, 400, /no folder/],
    [{ program: 'é'.repeat(2 ** 17 + 1) }, 413, /limit is 256.KiB/],
    [{ program: ' '.repeat(2 ** 20) }, 413, /limit/],
  ])('refuses bad request %#', async (request, status, words) => {
    expect(await lab.send('POST', '/runs', { machine, ...request })).toMatchObject({
      status,
      body: { error: { message: expect.stringMatching(words) } },
    });
  });
});

it('gives each student one program at a time, and never another’s', { timeout: 120_000 }, async () => {
  const lab = await serveClass();
  const [first, second] = await Promise.all(['A', 'B'].map(lab.student));
  const id = await first.start({ machine, program: wrongProgram('endless-host') });
  const again = await first.send('POST', '/runs', saying('again'));
  expect((await first.run({ machine, experiment: 'timing' })).status).toBe('ok');
  const theirs = await second.send('GET', `/runs/${id}`);
  const outputs = [];
  for (const text of ['one', 'two']) outputs.push((await second.run(saying(text))).program.stdout);
  await lab.stop();
  expect([again.status, theirs.status, outputs]).toEqual([429, 404, ['one\n', 'two\n']]);
});
