// Mistakes that clang lets through, and that show only in the IR or once a program is linked.
import { isImport } from '../../labs/programs/imports';
import type { Diagnostic } from '../../labs/result/program';
import { DebugInfo } from './ir/debug-info';
import { instructionsOf, symbolsIn, type IrModule } from './ir/ir-module';
import { INLINE_ASSEMBLY } from './messages';
import { lacks, LANGUAGE_HELP } from './unsupported';

// The headers let kernels call all of <stdlib.h>, for the sake of its maths.
const ALLOCATES = /@(?:malloc|calloc|realloc|aligned_alloc|free|_Zn[wa]m)\(/;
const ONLY_ON_HOST =
  /@(?:s?rand(?:om|_r|48)?|[dlm]rand48|exit|abort|ato(?:i|f|l|ll)|strto\w+|qsort|bsearch|getenv|system)\(/;

type Refusal = Pick<Diagnostic, 'code' | 'message'>;

/** The refusal, at the first instruction that it is about. Gives nothing if there is no such instruction. */
function refuseAt(
  modules: IrModule[],
  isWrong: (instruction: string) => boolean,
  refusal: Refusal,
): Diagnostic[] {
  for (const module of modules) {
    const instruction = module.functions.flatMap(instructionsOf).find(isWrong);
    if (instruction)
      return [{ ...refusal, severity: 'error', ...new DebugInfo(module.metadata).positionOf(instruction) }];
  }
  return [];
}

export function checkBeforeLinking(host: IrModule, device: IrModule): Diagnostic[] {
  const assembly: Refusal = { code: 'unsupported', message: INLINE_ASSEMBLY };
  const hasTopLevelAssembly = host.globals.some((line) => line.startsWith('module asm'));
  const hasMain = host.functions.some(({ name }) => name === 'main' || name === '__main_argc_argv');
  const diagnostics = [
    ...refuseAt([device, host], (instruction) => /\bcall [^@]* asm /.test(instruction), assembly),
    ...refuseAt([device], (instruction) => ALLOCATES.test(instruction), {
      code: 'unsupported',
      message: lacks('Allocating in a kernel', 'a heap on the device'),
    }),
    ...refuseAt([device], (instruction) => ONLY_ON_HOST.test(instruction), {
      code: 'compile-error',
      message:
        'This function of the C library exists only on the host. A kernel has printf, assert, memcpy, memset and the maths.',
    }),
    ...refuseAt([host], (instruction) => /@(?:threadIdx|blockIdx|blockDim|gridDim)\b/.test(instruction), {
      code: 'compile-error',
      message: 'threadIdx, blockIdx, blockDim and gridDim exist only in a kernel, and this is host code.',
    }),
  ];
  if (hasTopLevelAssembly) diagnostics.push({ ...assembly, severity: 'error' });
  if (!hasMain) {
    const message = 'The program has no main function. Add int main(), which takes nothing or argc and argv.';
    diagnostics.push({ code: 'compile-error', severity: 'error', message });
  }
  return diagnostics;
}

/** The functions that a linked program calls, and that neither it nor the lab has. */
export function undefinedFunctions(wasm: WebAssembly.Module): string[] {
  return WebAssembly.Module.imports(wasm)
    .filter(({ module, name }) => !isImport(module, name))
    .map(({ name }) => name);
}

export function refuseUndefined(modules: IrModule[], symbol: string, name: string): Diagnostic {
  const isOwn = symbol.startsWith('_Z') && !name.startsWith('std::');
  const refusal: Refusal = isOwn
    ? {
        code: 'compile-error',
        message: `${name} is declared and called, but never defined. A program is one file, with its headers.`,
      }
    : {
        code: 'unsupported',
        message: `Neither the program nor the sandbox’s C library has ${name}. ${LANGUAGE_HELP}`,
      };
  const [placed] = refuseAt(modules, (instruction) => symbolsIn(instruction).includes(symbol), refusal);
  return placed ?? { ...refusal, severity: 'error' };
}
