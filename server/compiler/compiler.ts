// From a .cu file to one WebAssembly module, in which host code and kernels both report to the lab as they run.
import { at } from '../../labs/basics/lists';
import type {
  Compilation,
  CompiledProgram,
  DeviceSource,
  ProgramSource,
} from '../../labs/programs/definition/program';
import type { Diagnostic } from '../../labs/result/program';
import type { Cache } from './cache';
import { loadTools, runTool, ToolFailed, type Files } from './clang';
import {
  compilingIr,
  compilingSupport,
  linking,
  optimisingIr,
  PLACEHOLDER_BINARY,
  PROGRAM_FOLDER,
  readingCuda,
  type Side,
} from './commands';
import { CUDA_FOLDER, CUDA_HEADERS } from './headers';
import { makeCoroutines, suspendsAt } from './ir/coroutines';
import { DebugInfo } from './ir/debug-info';
import { prepareDeviceModule, type DeviceModule } from './ir/device-module';
import { matchFormatsToArguments } from './ir/formats';
import { firstSymbol, instructionsOf, parseModule, printModule, type IrModule } from './ir/ir-module';
import { Sites } from './ir/sites';
import { traceHost } from './ir/trace-host';
import { checkBeforeLinking, refuseUndefined, undefinedFunctions } from './link-checks';
import { diagnosticsIn } from './messages';
import { slowHeadersIn } from './slow-headers';
import SUPPORT from './support.cc?raw';

const PREAMBLE = '/preamble.h';
const PRECOMPILED = '/preamble.pch';
const IR = '/module.ll';

/** The program is wrong, or needs what the lab lacks. */
class Refused extends Error {
  constructor(readonly diagnostics: Diagnostic[]) {
    super('The program was refused.');
  }
}

function refuseIfAny(diagnostics: Diagnostic[]): void {
  if (diagnostics.length > 0) throw new Refused(diagnostics);
}

const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

function filesOf({ file, text, headers }: ProgramSource): Files {
  const own = Object.entries({ ...headers, [file]: text }).map(
    ([name, contents]) => [`${PROGRAM_FOLDER}/${name}`, contents] as const,
  );
  return { ...CUDA_HEADERS, [PLACEHOLDER_BINARY]: '0', ...Object.fromEntries(own) };
}

const inputOf = ({ defines, file }: ProgramSource) => [
  ...defines.map((define) => `-D${define}`),
  `./${file}`,
];

async function readCuda(source: ProgramSource, side: Side, preamble: Files): Promise<IrModule> {
  const args = [...readingCuda(side), '-include-pch', PRECOMPILED, '-emit-llvm', ...inputOf(source)];
  const { output, messages } = await runTool(args, { ...filesOf(source), ...preamble });
  refuseIfAny(diagnosticsIn(messages));
  return parseModule(textOf(output));
}

async function compileIr(module: IrModule, passes: 'optimise' | 'as-it-is'): Promise<Uint8Array> {
  return (await runTool(compilingIr(IR, passes), { [IR]: printModule(module) })).output;
}

async function compileKernels(module: IrModule, { kernels }: DeviceModule): Promise<Uint8Array> {
  const entries = kernels.filter(({ suspends }) => suspends).map(({ entry }) => entry);
  if (entries.length === 0) return compileIr(module, 'optimise');

  const inlined = parseModule(
    textOf((await runTool(optimisingIr(IR), { [IR]: printModule(module) })).output),
  );
  makeCoroutines(inlined, entries);
  if (inlined.functions.flatMap(instructionsOf).some(suspendsAt)) {
    const message =
      'A barrier, a warp function or a wait for a flag is inside a function that is recursive, virtual or called through a pointer. The sandbox cannot stop a thread there, so move it out.';
    throw new Refused([{ code: 'unsupported', severity: 'error', message }]);
  }
  return compileIr(inlined, 'optimise');
}

async function demangle(symbols: string[]): Promise<string[]> {
  if (symbols.length === 0) return [];
  return textOf((await runTool(['c++filt', ...symbols], {})).output)
    .trimEnd()
    .split('\n');
}

function whySimulatedOnly(declared: string[], { twoSizes }: DeviceModule): string | undefined {
  if (declared.includes('cudaMallocManaged'))
    return 'It allocates managed memory. Too much of that can hang a GPU, so such a program is always simulated.';
  if (!twoSizes) return undefined;
  return (
    `Its host code and its kernels share ${twoSizes}, which holds a pointer, a long or a size_t. Those have 4 bytes ` +
    'in the sandbox and 8 on a GPU. Pass pointers as arguments of their own, and keep int or long long in memory.'
  );
}

export class Compiler {
  /** `onReading` is called when the work on a program's own text begins. */
  constructor(
    private readonly cache: Cache,
    private readonly onReading: () => void,
  ) {}

  compile(source: ProgramSource): Promise<Compilation> {
    return this.cache.remember(['program', source], async () => {
      try {
        return { program: await this.build(source), diagnostics: [] };
      } catch (error) {
        if (error instanceof Refused) return { diagnostics: error.diagnostics };
        if (!(error instanceof ToolFailed)) throw error;
        const diagnostics = diagnosticsIn(error.message);
        if (diagnostics.length === 0) throw error;
        return { diagnostics };
      }
    });
  }

  /** Only a program that is bound for real GPUs needs this. */
  deviceSource(source: ProgramSource, { kernels, variables }: CompiledProgram): Promise<DeviceSource> {
    return this.cache.remember(['device source', source], async () => {
      await this.beginReading();
      const preprocessing = [
        ...readingCuda('device'),
        '-DLANELAB_FOR_NVRTC',
        '-include',
        `${CUDA_FOLDER}/cuda_runtime.h`,
        '-E',
        '-fkeep-system-includes',
      ];
      const { output } = await runTool([...preprocessing, ...inputOf(source)], filesOf(source));
      const symbols = [...kernels, ...variables.filter(({ space }) => space === 'device')].map(
        ({ mangledName }) => mangledName,
      );
      const { deviceSourceOf } = await import('./device-source');
      const names = await demangle(symbols);
      return deviceSourceOf(
        textOf(output),
        new Map(symbols.map((symbol, index) => [symbol, at(names, index)])),
      );
    });
  }

  /** From here the thread may be ended. Ending it while V8 still loads clang can crash the whole process. */
  private async beginReading(): Promise<void> {
    await loadTools();
    this.onReading();
  }

  private async build(source: ProgramSource): Promise<CompiledProgram> {
    const support = await this.support();
    const preambles = {
      host: await this.preamble(source, 'host'),
      device: await this.preamble(source, 'device'),
    };
    await this.beginReading();
    const host = await readCuda(source, 'host', preambles.host);
    const device = await readCuda(source, 'device', preambles.device);
    refuseIfAny(checkBeforeLinking(host, device));

    const sites = new Sites(source);
    const declared = host.globals.filter((line) => line.startsWith('declare')).map(firstSymbol);
    const deviceModule = prepareDeviceModule(device, sites);
    matchFormatsToArguments(host);
    traceHost(host, new DebugInfo(host.metadata), sites);

    const objects = {
      '/host.o': await compileIr(host, 'as-it-is'),
      '/device.o': await compileKernels(device, deviceModule),
      '/support.o': support,
    };
    const { output: wasm } = await runTool(linking(Object.keys(objects)), objects);
    const missing = undefinedFunctions(new WebAssembly.Module(wasm));
    const names = await demangle(missing);
    refuseIfAny(missing.map((symbol, index) => refuseUndefined([host, device], symbol, at(names, index))));

    const { kernels, variables, narrowestAccess } = deviceModule;
    return {
      file: source.file,
      wasm,
      sites: sites.list,
      kernels,
      variables,
      narrowestAccess,
      enablesPeerAccess: declared.includes('cudaDeviceEnablePeerAccess'),
      simulatedOnly: whySimulatedOnly(declared, deviceModule),
    };
  }

  /** Most of the work is reading headers. That is done once, and then an edit is quick. */
  private async preamble(source: ProgramSource, side: Side): Promise<Files> {
    const slowHeaders = slowHeadersIn([source.text, ...Object.values(source.headers)]);
    const preamble = ['cuda_runtime.h', ...slowHeaders].map((name) => `#include <${name}>\n`).join('');
    const precompiled = await this.cache.remember(['preamble', side, preamble], async () => {
      const files = {
        ...filesOf({ file: 'empty', text: '', headers: {}, defines: [] }),
        [PREAMBLE]: preamble,
      };
      return (
        await runTool([...readingCuda(side), '-emit-pch', '-fpch-instantiate-templates', PREAMBLE], files)
      ).output;
    });
    return { [PREAMBLE]: preamble, [PRECOMPILED]: precompiled };
  }

  private support(): Promise<Uint8Array> {
    return this.cache.remember('support', async () => {
      const files = { ...CUDA_HEADERS, '/support.cc': SUPPORT };
      return (await runTool(compilingSupport('/support.cc'), files)).output;
    });
  }
}
