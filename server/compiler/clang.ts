// Clang and its linker, as WebAssembly. Each call sees the files that it is handed and the C and C++ libraries, and
// nothing of this computer's.
import type { Tree } from '@yowasp/clang';
import { KiB } from '../../labs/basics/units';
import { LIMITS } from '../../labs/programs/definition/limits';

/** By path. */
export type Files = Record<string, string | Uint8Array>;

const MAX_MESSAGE_BYTES = 64 * KiB;

/** The tool refused its input. The message is all that it printed. */
export class ToolFailed extends Error {}

function treeOf(files: Files): Tree {
  const root = Object.create(null) as Tree;
  for (const [path, contents] of Object.entries(files)) {
    const names = path.split('/').filter(Boolean);
    let folder = root;
    for (const name of names.slice(0, -1)) {
      folder[name] ??= Object.create(null) as Tree;
      folder = folder[name] as Tree;
    }
    folder[names.at(-1) ?? ''] = contents;
  }
  return root;
}

/** Each tool writes to its stdout. The package copies a whole file at each write to it, which for a large one takes seconds. */
export const OUTPUT = '-';

/** Keeps what comes until there is more than `mostBytes` of it. */
function collector(mostBytes: number) {
  const pieces: Uint8Array[] = [];
  let total = 0;
  function add(bytes: Uint8Array | null): void {
    if (!bytes || total > mostBytes) return;
    pieces.push(bytes.slice());
    total += bytes.length;
  }
  return { add, isFull: () => total > mostBytes, bytes: () => Buffer.concat(pieces) };
}

const showNoProgress = () => undefined;

/** It takes seconds, and a program that is in the cache needs none of it. */
export async function loadTools(): Promise<void> {
  const { runLLVM } = await import('@yowasp/clang');
  await runLLVM(undefined, {}, { fetchProgress: showNoProgress });
}

/** Gives what the tool made, and its messages. */
export async function runTool(
  args: string[],
  files: Files,
): Promise<{ output: Uint8Array; messages: string }> {
  const { Exit, runLLVM } = await import('@yowasp/clang');
  const output = collector(LIMITS.compiledBytes);
  const messages = collector(MAX_MESSAGE_BYTES);
  try {
    const options = {
      stdout: output.add,
      stderr: messages.add,
      decodeASCII: false,
      fetchProgress: showNoProgress,
    };
    await runLLVM(args, treeOf(files), options);
  } catch (error) {
    throw error instanceof Exit ? new ToolFailed(messages.bytes().toString()) : error;
  }
  if (output.isFull()) throw new RangeError('The compiler has no memory for what the program compiles to.');
  return { output: output.bytes(), messages: messages.bytes().toString() };
}
