// The types that pass between the host and kernels. Pointers and long have 4 bytes in the sandbox and 8 on a GPU: an
// argument can be widened on its way, but memory that both sides read cannot.
import type { KernelParameter } from '../../../labs/programs/definition/program';
import type { DebugInfo, Node } from './debug-info';

const isPointer = ({ tag = '' }: Node) => /pointer_type|reference_type/.test(tag);
const isLong = ({ name }: Node) => name === 'long' || name === 'unsigned long';

export function hasTwoSizes(debugInfo: DebugInfo, declared: Node): boolean {
  const type = debugInfo.resolve(declared);
  if (isPointer(type) || isLong(type)) return true;
  return debugInfo.partsOf(type).some((part) => hasTwoSizes(debugInfo, part));
}

/** Such a struct is passed as nothing at all. */
export function isEmpty(debugInfo: DebugInfo, declared: Node): boolean {
  const type = debugInfo.resolve(declared);
  const isRecord =
    /structure_type|class_type/.test(type.tag ?? '') && !type.flags?.includes('DIFlagNonTrivial');
  return isRecord && debugInfo.partsOf(type).every((part) => isEmpty(debugInfo, part));
}

export interface DeclaredParameter extends KernelParameter {
  empty: boolean;
  /** It is, or points to, something that cannot be widened. */
  twoSizes: boolean;
}

export function declaredParameters(debugInfo: DebugInfo, subprogram: Node): DeclaredParameter[] {
  const names = debugInfo.list(subprogram.retainedNodes).filter(({ arg }) => arg);
  const [, ...types] = debugInfo.list(debugInfo.node(subprogram.type).types);
  return types.map((declared, index) => {
    const type = debugInfo.resolve(declared);
    const name = names.find(({ arg }) => Number(arg) === index + 1)?.name ?? `number ${index + 1}`;
    const common = { name, bytes: debugInfo.bytesOf(type), empty: isEmpty(debugInfo, type) };
    if (isPointer(type))
      return { ...common, type: 'pointer', twoSizes: hasTwoSizes(debugInfo, debugInfo.node(type.baseType)) };
    if (isLong(type))
      return { ...common, type: type.name === 'long' ? 'long' : 'unsigned long', twoSizes: false };
    return { ...common, type: 'plain', twoSizes: hasTwoSizes(debugInfo, type) };
  });
}
