// Ending the compiler's thread while it loads can crash the server, so a limit holds only once a program is being read.
import { afterAll, expect, it, vi } from 'vitest';
import { range } from '../../labs/basics/lists';
import { CompilerThread } from '../../server/executors/compiler-thread';

const compiler = new CompilerThread();
afterAll(() => compiler.close());

it('cuts a job short only once it has begun on the program', { timeout: 300_000 }, async () => {
  const functions = range(3000).map((number) => `int times${number}(int x) { return ${number} * x; }`);
  const text = `${functions.join('\n')}\nint main() {}`;
  const compilation = compiler.compile({ file: 'own.cu', text, headers: {}, defines: [] });
  await vi.waitFor(() => expect(compiler.worker).toBeDefined(), { interval: 1 });
  const replies = [];
  compiler.worker.on('message', ({ type }) => replies.push(type));
  compiler.shortenLimit(0);
  expect((await compilation).diagnostics).toMatchObject([{ code: 'too-much-work' }]);
  expect(replies).toEqual(['reading']);
});
