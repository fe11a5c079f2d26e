// The command lines of the compiler's passes. Clang reads a .cu file twice, as nvcc does: once for the host and once
// for the device. Here both are compiled to WebAssembly.
import { ADDRESS_SPACE_BYTES } from '../../labs/programs/definition/layout';
import { LIMITS } from '../../labs/programs/definition/limits';
import { OUTPUT } from './clang';
import { CUDA_FOLDER } from './headers';

export type Side = 'host' | 'device';

/** The program's own files are here, and it is the compiler's working folder. */
export const PROGRAM_FOLDER = '/program';

/** Clang registers a program's kernels only if it is given a GPU binary to embed. Any file will do. */
export const PLACEHOLDER_BINARY = '/placeholder';

const LIBRARIES = '/usr/lib/wasm32-wasip1';
const CLANG = ['clang', '-cc1', '-triple', 'wasm32-unknown-wasip1', '-disable-free', '-o', OUTPUT];

const INCLUDE_PATH = [
  CUDA_FOLDER,
  '/usr/include/wasm32-wasip1/c++/v1',
  '/usr/include/c++/v1',
  '/usr/include',
  '/usr/include/wasm32-wasip1',
];

const CPP = [
  ...CLANG,
  ...INCLUDE_PATH.flatMap((folder) => ['-internal-isystem', folder]),
  '-std=c++17',
  '-fgnuc-version=4.2.1',
  '-D_GNU_SOURCE',
  '-D_WASI_EMULATED_PROCESS_CLOCKS',
  '-O1',
];

const CUDA = [
  ...CPP,
  '-xcuda',
  '-target-sdk-version=12.8',
  `-working-directory=${PROGRAM_FOLDER}`,
  '-I.',
  // A program may hold try and throw, as long as it throws nothing.
  '-fexceptions',
  '-fcxx-exceptions',
  '-fignore-exceptions',
  // An endless loop or recursion must stay one, so that it can be reported.
  '-fno-finite-loops',
  '-fno-optimize-sibling-calls',
  // nvcc is as forgiving of these two.
  '-relaxed-aliasing',
  '-fno-strict-return',
  '-fno-threadsafe-statics',
  '-fno-pch-timestamp',
  '-fno-validate-pch',
  '-fno-caret-diagnostics',
  '-ftemplate-depth=200',
  '-ferror-limit',
  String(LIMITS.diagnostics),
  // nvcc accepts these.
  '-Wno-c++11-narrowing',
  '-Wno-register',
  '-Wno-reserved-user-defined-literal',
];

const SIDES: Record<Side, string[]> = {
  host: [
    '-fvisibility=hidden',
    '-ffp-contract=off',
    '-debug-info-kind=line-tables-only',
    '-fcuda-include-gpubinary',
    PLACEHOLDER_BINARY,
  ],
  device: [
    '-fcuda-is-device',
    '-U__CUDA_ARCH__',
    '-D__CUDA_ARCH__=800',
    '-ffp-contract=on',
    '-debug-info-kind=standalone',
    '-disable-llvm-passes',
    '-disable-lifetime-markers',
  ],
};

export const readingCuda = (side: Side) => [...CUDA, ...SIDES[side]];

export const compilingSupport = (file: string) => [
  ...CPP,
  '-fno-builtin',
  '-fvisibility=hidden',
  '-emit-obj',
  file,
];

export const optimisingIr = (file: string) => [...CLANG, '-O1', '-emit-llvm', file];

export function compilingIr(file: string, passes: 'optimise' | 'as-it-is'): string[] {
  return [...CLANG, '-O1', ...(passes === 'as-it-is' ? ['-disable-llvm-passes'] : []), '-emit-obj', file];
}

export function linking(objects: string[]): string[] {
  return [
    'wasm-ld',
    `${LIBRARIES}/crt1-command.o`,
    ...objects,
    `-L${LIBRARIES}`,
    '-lc++',
    '-lc++abi',
    '-lc-printscan-long-double',
    '-lc',
    '/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a',
    '--import-undefined',
    '--export-dynamic',
    '--export=__heap_base',
    '--export=__stack_pointer',
    '--strip-all',
    '--stack-first',
    `-zstack-size=${LIMITS.stackBytes}`,
    `--initial-memory=${ADDRESS_SPACE_BYTES}`,
    `--max-memory=${ADDRESS_SPACE_BYTES}`,
    '-o',
    OUTPUT,
  ];
}
