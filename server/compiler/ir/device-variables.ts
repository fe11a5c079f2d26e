// Finds the __shared__, __device__ and __constant__ variables, and gives each the address by which kernels name it.
import { FIRST_VARIABLE_ADDRESS, GAP_BETWEEN_VARIABLES } from '../../../labs/programs/definition/layout';
import type { CompiledVariable } from '../../../labs/programs/definition/program';
import type { DebugInfo, Node } from './debug-info';
import { sizeOf, typeOf } from './instructions';
import { firstSymbol, replaceSymbols, type IrModule } from './ir-module';

export interface DeviceVariable extends CompiledVariable {
  type: Node;
  /** It starts as something other than zeros. */
  initialised: boolean;
}

const DEFINITION = /^@\S+ = ([^"]*?)\b(global|constant) (.*)$/;
const BUILT_IN = /^(?:threadIdx|blockIdx|blockDim|gridDim|llvm\..*)$/;

function spaceOf(
  linkage: string,
  keyword: string,
  value: string,
): CompiledVariable['space'] | 'constant' | undefined {
  if (linkage.includes('external ')) return value.startsWith('[0 x ') ? 'dynamic' : undefined;
  if (linkage.includes('externally_initialized')) return 'device';
  if (keyword === 'constant') return 'constant';
  return / (?:undef|poison)(?:,|$)/.test(value) ? 'shared' : 'device';
}

/** `constants` are the strings and tables that kernels can only read, each with its type. */
export function findVariables({ globals }: IrModule, debugInfo: DebugInfo) {
  const variables: DeviceVariable[] = [];
  const constants = new Map<string, string>();
  let address = FIRST_VARIABLE_ADDRESS;
  for (const line of globals) {
    const [, linkage = '', keyword = '', value] = DEFINITION.exec(line) ?? [];
    const mangledName = firstSymbol(line);
    const space = value && !BUILT_IN.test(mangledName) ? spaceOf(linkage, keyword, value) : undefined;
    if (!value || !space) continue;
    if (space === 'constant') {
      constants.set(mangledName, typeOf(value));
      continue;
    }
    const declared = debugInfo.node(debugInfo.attachedTo(line).var);
    const type = debugInfo.node(declared.type);
    const bytes = debugInfo.bytesOf(type);
    variables.push({
      name: declared.name ?? mangledName,
      mangledName,
      space,
      address,
      bytes,
      location: debugInfo.declarationOf(declared),
      type,
      initialised:
        space === 'device' && !/ (?:zeroinitializer|0|null|0\.0+e\+00)(?:, (?:comdat|align)|$)/.test(value),
    });
    address += (Math.ceil(bytes / GAP_BETWEEN_VARIABLES) + 2) * GAP_BETWEEN_VARIABLES;
  }
  return { variables, constants };
}

/**
 * Puts its address in place of each variable. It also exports two tables, for labs/programs/kernel: where each
 * variable's first value is, and the address and size of each constant.
 */
export function placeVariables(
  module: IrModule,
  variables: DeviceVariable[],
  constants: Map<string, string>,
): void {
  const addresses = new Map(
    variables.map(({ mangledName, address }) => [mangledName, `inttoptr (i32 ${address} to ptr)`]),
  );
  const firstValueOf = (name: string) =>
    `@__lanelab_first_value.${variables.findIndex(({ mangledName }) => mangledName === name)}`;

  module.globals = module.globals.flatMap((line) => {
    if (!line.startsWith('@')) return line;
    const name = firstSymbol(line);
    const definition = replaceSymbols(line.slice(line.indexOf(' = ')), addresses);
    const variable = variables.find(({ mangledName }) => mangledName === name);
    if (!variable) return `@${name}${definition}`;
    return variable.initialised ? firstValueOf(name) + definition : [];
  });
  for (const block of module.functions.flatMap(({ blocks }) => blocks))
    block.instructions = block.instructions.map((instruction) => replaceSymbols(instruction, addresses));

  const firstValues = variables.map(
    ({ mangledName, initialised }) => `ptr ${initialised ? firstValueOf(mangledName) : 'null'}`,
  );
  const extents = [...constants].flatMap(([name, type]) => [
    `i32 ptrtoint (ptr @${name} to i32)`,
    `i32 ${sizeOf(type)}`,
  ]);
  module.globals.push(
    `@__lanelab_first_values = constant [${firstValues.length + 1} x ptr] [${[...firstValues, 'ptr null'].join(', ')}]`,
    `@__lanelab_constants = constant [${extents.length + 1} x i32] [${[...extents, 'i32 0'].join(', ')}]`,
  );
}
