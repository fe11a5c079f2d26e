// Turns clang's device code into code for the sandbox, with an entry for each kernel that runs one of its threads.
import { at } from '../../../labs/basics/lists';
import type { CompiledKernel, CompiledProgram } from '../../../labs/programs/definition/program';
import { SUSPEND } from './coroutines';
import { DebugInfo } from './debug-info';
import { findVariables, placeVariables, type DeviceVariable } from './device-variables';
import { matchFormatsToArguments } from './formats';
import { typeOf, valueOf } from './instructions';
import { declaredParameters, hasTwoSizes, type DeclaredParameter } from './kernel-types';
import {
  firstSymbol,
  instructionsOf,
  parametersOf,
  parseModule,
  replaceSymbols,
  symbolsIn,
  type IrFunction,
  type IrModule,
} from './ir-module';
import type { Sites } from './sites';
import { traceKernels, TRACING_HELPERS } from './trace-kernels';

/** The C library's own would print at once, and end the whole program. */
const DEVICE_VERSIONS = new Map([
  ['printf', '@__lanelab_printf'],
  ['__assert_fail', '@__lanelab_assert_fail'],
]);

const LINKAGE =
  /^(define |@\S+ = )(?!external |private |appending )(?:(?:linkonce|weak)(?:_odr)? |internal |available_externally )?(?:hidden |protected )?/;

/** The host's code has functions of the same names, and the two are linked together. */
function madeInternal(line: string): string {
  return line.replace(LINKAGE, '$1internal ').replace(/,? comdat(?:\(\$[^)]*\))?(?=,| |$)/, '');
}

function separateFromHost(module: IrModule): void {
  module.globals = module.globals
    .filter((line) => !line.startsWith('$') && !line.startsWith('@llvm.'))
    .map((line) =>
      line.startsWith('@') ? madeInternal(line) : line.replace(/\b(?:noinline|optnone) /g, ''),
    );
  for (const fn of module.functions) fn.header = madeInternal(fn.header);
}

/** Gives a function that lists all the globals and functions that a function can reach, itself included. */
function reachability({ functions }: IrModule): (name: string) => Set<string> {
  const uses = new Map(functions.map((fn) => [fn.name, instructionsOf(fn).flatMap(symbolsIn)]));
  return (name) => {
    const reached = new Set([name]);
    for (const user of reached) uses.get(user)?.forEach((used) => reached.add(used));
    return reached;
  };
}

/** It takes what cudaLaunchKernel does: a pointer to each argument. */
function entryOf(kernel: IrFunction, name: string, declared: DeclaredParameter[]): IrFunction {
  const slots = declared.flatMap(({ empty }, index) => (empty ? [] : index));
  const instructions: string[] = [];
  const args = parametersOf(kernel).map((parameter, index) => {
    instructions.push(
      `%slot.${index} = getelementptr ptr, ptr %arguments, i32 ${at(slots, index)}`,
      `%address.${index} = load ptr, ptr %slot.${index}`,
    );
    const attributes = parameter.slice(0, -valueOf(parameter).length);
    const inMemory =
      typeOf(parameter) === 'ptr' &&
      at(declared, at(slots, index)).type === 'plain' &&
      /\balign |dead_on_return/.test(parameter);
    if (inMemory) return `${attributes}%address.${index}`;
    instructions.push(`%value.${index} = load ${typeOf(parameter)}, ptr %address.${index}`);
    return `${attributes}%value.${index}`;
  });
  instructions.push(`call void @${kernel.name}(${args.join(', ')})`, 'ret void');
  return {
    name,
    header: `define void @${name}(ptr %arguments) {`,
    blocks: [{ label: 'entry', instructions }],
  };
}

function typeOfTwoSizes(
  debugInfo: DebugInfo,
  kernels: { name: string; parameters: DeclaredParameter[] }[],
  variables: DeviceVariable[],
) {
  for (const { name, parameters } of kernels) {
    const parameter = parameters.find(({ twoSizes }) => twoSizes);
    if (parameter) return `the parameter ${parameter.name} of ${name}`;
  }
  const variable = variables.find(({ space, type }) => space === 'device' && hasTwoSizes(debugInfo, type));
  return variable && `the variable ${variable.name}`;
}

export interface DeviceModule extends Pick<CompiledProgram, 'kernels' | 'variables' | 'narrowestAccess'> {
  /** What the host and kernels share that has one size in the sandbox and another on a GPU. */
  twoSizes?: string;
}

/** Changes the module in place. */
export function prepareDeviceModule(module: IrModule, sites: Sites): DeviceModule {
  const debugInfo = new DebugInfo(module.metadata);
  const { variables, constants } = findVariables(module, debugInfo);
  const kernelAttributes = module.globals.flatMap(
    (line) => /^attributes (#\d+) .*uniform-work-group-size/.exec(line)?.[1] ?? [],
  );
  const kernelFunctions = module.functions.filter(({ header }) =>
    kernelAttributes.includes(/ (#\d+) /.exec(header)?.[1] ?? ''),
  );

  separateFromHost(module);
  matchFormatsToArguments(module);
  const formats = module.globals.map(firstSymbol).filter((name) => name.startsWith('.format.'));
  const narrowestAccess = traceKernels(module, debugInfo, sites, [...constants.keys(), ...formats]);
  module.functions.push(...parseModule(TRACING_HELPERS).functions);

  const reachedFrom = reachability(module);
  const kernels = kernelFunctions.map((fn, index) => {
    const subprogram = debugInfo.attachedTo(fn.header);
    const reached = reachedFrom(fn.name);
    const kernel = {
      name: subprogram.name ?? fn.name,
      mangledName: fn.name.replaceAll('"', ''),
      entry: `__lanelab_kernel_${index}`,
      parameters: declaredParameters(debugInfo, subprogram),
      suspends: reached.has(SUSPEND),
      sharedVariables: variables.flatMap(({ space, mangledName }, variable) =>
        space !== 'device' && reached.has(mangledName) ? variable : [],
      ),
    } satisfies CompiledKernel;
    return { kernel, entry: entryOf(fn, kernel.entry, kernel.parameters) };
  });

  for (const fn of module.functions) {
    if (reachedFrom(fn.name).has(SUSPEND)) fn.header = fn.header.replace(/ (#\d+) /, ' alwaysinline $1 ');
    for (const block of fn.blocks)
      block.instructions = block.instructions.map((instruction) =>
        replaceSymbols(instruction, DEVICE_VERSIONS),
      );
  }
  module.globals = module.globals.map((line) =>
    line.startsWith('declare') ? replaceSymbols(line, DEVICE_VERSIONS) : line,
  );
  module.functions.push(...kernels.map(({ entry }) => entry));
  placeVariables(module, variables, constants);

  const compiledKernels = kernels.map(({ kernel }) => kernel);
  return {
    kernels: compiledKernels,
    variables: variables.map(({ name, mangledName, space, address, bytes, location }) => ({
      name,
      mangledName,
      space,
      address,
      bytes,
      location,
    })),
    narrowestAccess,
    twoSizes: typeOfTwoSizes(debugInfo, compiledKernels, variables),
  };
}
