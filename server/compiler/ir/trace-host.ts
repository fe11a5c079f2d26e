// Makes the host's code report its accesses, its calls and its loops. It has been optimised by now.
import { at } from '../../../labs/basics/lists';
import type { DebugInfo, Position } from './debug-info';
import {
  addToCounter,
  branchesBack,
  parseAccesses,
  parseCall,
  pointerOrigins,
  usedValues,
} from './instructions';
import type { IrFunction, IrModule } from './ir-module';
import type { Sites } from './sites';

/** What a call is counted as, in instructions, since the C library's own are not seen. */
const INSTRUCTIONS_IN_A_CALL = 20;

const DECLARATIONS = [
  '@__lanelab_site = external global i32',
  '@__lanelab_host_instructions = external global double',
  'declare void @__lanelab_trace_host(ptr, i32, i32, i32)',
  'declare void @__lanelab_turn(i32)',
];

const ALLOCATES = /^(?:cuda(?:Malloc|HostAlloc|HostRegister)|malloc$|calloc$|_Zn[wa]m|_ZNSt3__26vector)/;

function traceFunction(fn: IrFunction, debugInfo: DebugInfo, sites: Sites): void {
  const originOf = pointerOrigins(fn);
  const used = usedValues(fn);
  const positions = new Map(fn.blocks.map(({ label }, index) => [label, index]));
  // The optimiser takes the line from an instruction that it moves or merges. The one before is then the best guess.
  let position: Position | undefined = debugInfo.declarationOf(debugInfo.attachedTo(fn.header));
  const isOwn = position !== undefined;

  function tracing(instruction: string): string[] {
    const accesses = parseAccesses(instruction)?.accesses;
    if (accesses) {
      return accesses
        .filter(({ pointer }) => !originOf(pointer).onStack || accesses.length > 1)
        .map(
          ({ pointer, bytes, mode }) =>
            `call void @__lanelab_trace_host(ptr ${pointer}, i32 ${bytes}, i32 ${mode}, i32 ${sites.add(position)})`,
        );
    }
    const call = parseCall(instruction);
    const callee = call?.callee ?? '';
    if (!call || callee.startsWith('llvm.') || !position) return [];
    const site = sites.add(position, {
      // The code that clang generates for <<< >>> tests what this returns, and the program cannot.
      resultUsed: used.has(call.result ?? '') && callee !== '__cudaPushCallConfiguration',
      bufferName: ALLOCATES.test(callee) ? sites.bufferNameAt(position, callee) : undefined,
    });
    const recursion = callee === fn.name ? [`call void @__lanelab_turn(i32 ${site})`] : [];
    return [...recursion, `store i32 ${site}, ptr @__lanelab_site`];
  }

  fn.blocks.forEach((block, index) => {
    const traced: string[] = [];
    let count = 0;
    for (const instruction of block.instructions) {
      position = debugInfo.positionOf(instruction) ?? (isOwn ? position : undefined);
      if (/\bcall [^@]*@(?!llvm\.)/.test(instruction)) count += INSTRUCTIONS_IN_A_CALL;
      else if (!/ = (?:phi|alloca) |@llvm\.lifetime/.test(instruction)) count++;
      traced.push(...tracing(instruction), instruction);
    }
    const turn = branchesBack(fn, index, positions)
      ? [`call void @__lanelab_turn(i32 ${sites.add(position)})`]
      : [];
    const counting = addToCounter('__lanelab_host_instructions', count, String(index));
    block.instructions = [...traced.slice(0, -1), ...counting, ...turn, at(traced, -1)];
  });
}

export function traceHost(module: IrModule, debugInfo: DebugInfo, sites: Sites): void {
  for (const fn of module.functions) traceFunction(fn, debugInfo, sites);
  module.globals.push(...DECLARATIONS);
}
