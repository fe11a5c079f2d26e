// Lets a kernel's threads stop midway. Once all that can suspend is inlined into the kernel's entry, that becomes one
// of LLVM's coroutines, whose frame holds a thread's state while the others run.
import { at } from '../../../labs/basics/lists';
import type { Block, IrFunction, IrModule } from './ir-module';

export const SUSPEND = '__lanelab_suspend';

const DECLARATIONS = [
  'declare token @llvm.coro.id(i32, ptr, ptr, ptr)',
  'declare i32 @llvm.coro.size.i32()',
  'declare ptr @llvm.coro.begin(token, ptr)',
  'declare i8 @llvm.coro.suspend(token, i1)',
  'declare void @llvm.coro.end(ptr, i1, token)',
  'declare void @llvm.coro.resume(ptr)',
  'declare ptr @__lanelab_frame(i32)',
];

const BEGIN = [
  '%coroutine.id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)',
  '%coroutine.size = call i32 @llvm.coro.size.i32()',
  '%coroutine.frame = call ptr @__lanelab_frame(i32 %coroutine.size)',
  '%coroutine.handle = call ptr @llvm.coro.begin(token %coroutine.id, ptr %coroutine.frame)',
];

const END: Block = {
  label: 'coroutine.end',
  instructions: ['call void @llvm.coro.end(ptr %coroutine.handle, i1 false, token none)', 'ret void'],
};

const RESUME: IrFunction = {
  name: '__lanelab_resume',
  header: 'define void @__lanelab_resume(ptr %frame) {',
  blocks: [{ label: 'entry', instructions: ['call void @llvm.coro.resume(ptr %frame)', 'ret void'] }],
};

export const suspendsAt = (instruction: string) => instruction.includes(`@${SUSPEND}(`);

/** A suspension ends its block, and what follows it starts another. */
function splitAtSuspensions({ label, instructions }: Block, blockIndex: number): Block[] {
  const pieces: Block[] = [{ label, instructions: [] }];
  for (const instruction of instructions) {
    const piece = at(pieces, -1).instructions;
    if (!suspendsAt(instruction)) {
      piece.push(
        instruction.startsWith('ret void')
          ? `br label %${END.label}`
          : instruction.replace(/\btail call /, 'call '),
      );
      continue;
    }
    const resumed = `resumed.${blockIndex}.${pieces.length}`;
    piece.push(
      `%state.${resumed} = call i8 @llvm.coro.suspend(token none, i1 false)`,
      `switch i8 %state.${resumed}, label %${END.label} [i8 0, label %${resumed} i8 1, label %${END.label}]`,
    );
    pieces.push({ label: resumed, instructions: [] });
  }
  return pieces;
}

function makeCoroutine(fn: IrFunction): void {
  const split = fn.blocks.map(splitAtSuspensions);
  const lastPieces = new Map(split.map((pieces) => [at(pieces, 0).label, at(pieces, -1).label]));
  const fromLastPiece = (phi: string) =>
    phi.replace(/, %(\S+) \]/g, (_, label: string) => `, %${lastPieces.get(label) ?? label} ]`);

  fn.header = `define void @${fn.name}(ptr %arguments) presplitcoroutine {`;
  fn.blocks = [...split.flat(), END].map(({ label, instructions }) => ({
    label,
    instructions: instructions.map((instruction) =>
      instruction.includes(' = phi ') ? fromLastPiece(instruction) : instruction,
    ),
  }));
  at(fn.blocks, 0).instructions.unshift(...BEGIN);
}

export function makeCoroutines(module: IrModule, entries: string[]): void {
  for (const fn of module.functions.filter(({ name }) => entries.includes(name))) makeCoroutine(fn);
  module.globals.push(...DECLARATIONS);
  module.functions.push(RESUME);
}
