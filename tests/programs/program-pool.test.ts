// A thread that has simulated one program is used for the next, which must see nothing of it.
import { afterAll, expect, it, vi } from 'vitest';
import { LocalHardware } from '../../server/executors/local-hardware';
import { Runner } from '../../server/executors/runner';
import { builtIn } from '../support/machines';

const runner = new Runner(new LocalHardware());
afterAll(() => runner.close());

const text = `#include <stdio.h>
#include <stdlib.h>
int main() {
  int* block = (int*)malloc(4096);
  printf("%p held %d, then %d\\n", block, block[500], rand());
  block[500] = 7;
}`;

it('gives each program a fresh sandbox, in a thread that it has kept', { timeout: 180_000 }, async () => {
  const source = { file: 'own.cu', text, headers: {}, defines: [] };
  const { program } = await runner.compiler.compile(source);
  const job = { program, args: [], machine: builtIn('starter-box') };

  // The clock stands still, so that the program counts as brief on the busiest computer.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  const first = await runner.simulateProgram(job);
  const [thread] = runner.programs.idle.keys();
  const second = await runner.simulateProgram(job);
  clock.mockRestore();

  expect(first.stdout).toContain('held 0');
  expect(second).toEqual(first);
  expect([...runner.programs.idle.keys()].map((kept) => kept === thread)).toEqual([true]);
});
