// Clang and its linker, as WebAssembly. Each call sees the files that it is handed and the C and C++ libraries, and
// nothing of this computer's.
import type { Tree } from '@yowasp/clang';
import { KiB } from '../../labs/basics/units';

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

export const OUTPUT = '/output';

/** Gives the file that the tool wrote at `OUTPUT`, and what it printed. */
export async function runTool(
  args: string[],
  files: Files,
): Promise<{ output: Uint8Array; messages: string }> {
  // Loaded only now, since a program that is in the cache needs none of it.
  const { Exit, runLLVM } = await import('@yowasp/clang');
  const printed: Uint8Array[] = [];
  let printedBytes = 0;
  function capture(bytes: Uint8Array | null): void {
    if (!bytes || printedBytes > MAX_MESSAGE_BYTES) return;
    printed.push(bytes.slice());
    printedBytes += bytes.length;
  }

  try {
    const options = { stdout: capture, stderr: capture, decodeASCII: false, fetchProgress: () => undefined };
    const tree = await runLLVM(args, treeOf(files), options);
    return { output: tree?.[OUTPUT.slice(1)] as Uint8Array, messages: Buffer.concat(printed).toString() };
  } catch (error) {
    throw error instanceof Exit ? new ToolFailed(Buffer.concat(printed).toString()) : error;
  }
}
