// The instructions that tracing cares about: accesses, calls and the ends of loops.
import { at } from '../../../labs/basics/lists';
import { POLL, READ, SIGNAL, WRITE, type AccessMode } from '../../../labs/programs/definition/layout';
import { instructionsOf, NAME, parametersOf, splitList, type IrFunction } from './ir-module';

export interface Call {
  /** Absent for a call through a pointer. */
  callee?: string;
  result?: string;
  /** Each with its type and attributes. */
  args: string[];
  withArgs(args: string[]): string;
}

export interface Access {
  pointer: string;
  /** An i32 value. */
  bytes: string;
  /** What its address must be a multiple of. */
  alignment: number;
  mode: AccessMode;
}

/** An instruction's accesses, and the same instruction on other pointers. */
export interface Accessing {
  accesses: Access[];
  withPointers(pointers: string[]): string;
}

const CALL = new RegExp(`^(?:(%${NAME}) = )?(?:\\w*tail )?call .*?([@%])(${NAME})\\(`);
const LOAD_OR_STORE = new RegExp(`^((?:%${NAME} = load|store) (atomic )?(volatile )?)(.*)$`);
const RESULT = new RegExp(`^(%${NAME}) = (\\w+) (.*)$`);
const LOCAL = new RegExp(`%${NAME}`, 'g');
const BRANCH_TARGET = new RegExp(`label %(${NAME})`, 'g');
const CONSTANT_EXPRESSION = /\b(?:getelementptr|inttoptr|ptrtoint)\b.*$/;
const LEADING_TYPE = new RegExp(`^(?:<.*?>+|\\[.*?\\]+|\\{.*?\\}+|%${NAME}|\\w+)`);

const PRIMITIVE_BYTES: Record<string, number> = {
  i1: 1,
  i8: 1,
  i16: 2,
  i32: 4,
  i64: 8,
  float: 4,
  double: 8,
  ptr: 4,
};

/** The value in an operand such as "ptr noundef align 4 %x". */
export function valueOf(operand: string): string {
  return CONSTANT_EXPRESSION.exec(operand)?.[0] ?? /(?:[@%]"[^"]*"|\S+)$/.exec(operand)?.[0] ?? operand;
}

export const typeOf = (operand: string) => LEADING_TYPE.exec(operand)?.[0] ?? operand;

export function sizeOf(type: string): string {
  return String(PRIMITIVE_BYTES[type] ?? `ptrtoint (ptr getelementptr (${type}, ptr null, i32 1) to i32)`);
}

/** No instruction of a GPU needs more than 16. */
const alignmentIn = (text: string) => Math.min(16, Number(/\balign (\d+)/.exec(text)?.[1] ?? 1));

export function parseResult(instruction: string) {
  const [, result, opcode, operands] = RESULT.exec(instruction) ?? [];
  return result && opcode && operands ? { result, opcode, operands } : undefined;
}

export function parseCall(instruction: string): Call | undefined {
  const match = CALL.exec(instruction);
  if (!match) return undefined;
  const [opening, result, sigil, name] = match;
  const { items, rest } = splitList(instruction.slice(opening.length));
  return {
    callee: sigil === '@' ? name : undefined,
    result,
    args: items,
    withArgs: (args) => `${opening}${args.join(', ')}${rest}`,
  };
}

export function parseAccesses(instruction: string): Accessing | undefined {
  const match = LOAD_OR_STORE.exec(instruction);
  if (!match) return parseBulkAccesses(instruction);
  const [, opening = '', atomic, volatile, list = ''] = match;
  const [first = '', second = '', ...others] = splitList(list).items;
  const ordering = (atomic && / (?:syncscope\S+ )?\w+$/.exec(second)?.[0]) ?? '';
  const pointer = second.slice('ptr '.length, second.length - ordering.length);
  const stores = opening.startsWith('store');
  const plainMode = stores ? WRITE : READ;
  const flagMode = stores ? SIGNAL : POLL;
  return {
    accesses: [
      {
        pointer,
        bytes: sizeOf(typeOf(first)),
        alignment: alignmentIn(others.join()),
        mode: (atomic ?? volatile) ? flagMode : plainMode,
      },
    ],
    withPointers: ([other]) => opening + [first, `ptr ${other}${ordering}`, ...others].join(', '),
  };
}

/** What the C library's functions on memory do to their leading arguments. The third is the size. */
const BULK_MODES: Record<string, AccessMode[]> = {
  memcpy: [WRITE, READ],
  memmove: [WRITE, READ],
  memset: [WRITE],
  memcmp: [READ, READ],
  bcmp: [READ, READ],
};

function parseBulkAccesses(instruction: string): Accessing | undefined {
  const call = parseCall(instruction);
  const name = /^(?:llvm\.)?(mem[a-z]+|bcmp)(?:\.|$)/.exec(call?.callee ?? '')?.[1];
  const modes = BULK_MODES[name ?? ''];
  if (!call || !modes) return undefined;
  const { args } = call;
  const size = at(args, 2);
  // The optimiser makes a 64-bit size only of a constant.
  if (typeOf(size) !== 'i32' && !/^\d+$/.test(valueOf(size))) return undefined;
  return {
    accesses: modes.map((mode, index) => ({
      pointer: valueOf(at(args, index)),
      bytes: valueOf(size),
      alignment: alignmentIn(at(args, index)),
      mode,
    })),
    withPointers: (pointers) =>
      call.withArgs([...pointers.map((pointer) => `ptr ${pointer}`), ...args.slice(pointers.length)]),
  };
}

/** Gives a function that follows a pointer back, through its offsets, to the variable or the value that it began as. */
export function pointerOrigins(fn: IrFunction): (pointer: string) => { origin: string; onStack: boolean } {
  const bases = new Map<string, string>();
  const stack = new Set(
    parametersOf(fn)
      .filter((parameter) => /\bbyval\(/.test(parameter))
      .map(valueOf),
  );
  for (const instruction of instructionsOf(fn)) {
    const parsed = parseResult(instruction);
    if (parsed?.opcode === 'alloca') stack.add(parsed.result);
    if (parsed?.opcode === 'getelementptr')
      bases.set(parsed.result, valueOf(at(splitList(parsed.operands).items, 1)));
  }
  return (pointer) => {
    let origin = pointer;
    while (bases.has(origin)) origin = bases.get(origin) ?? '';
    origin = new RegExp(`@${NAME}`).exec(origin)?.[0] ?? origin;
    return { origin, onStack: stack.has(origin) };
  };
}

/** The values that some instruction of the function takes as an operand. */
export function usedValues(fn: IrFunction): Set<string> {
  return new Set(
    instructionsOf(fn).flatMap(
      (instruction) => (parseResult(instruction)?.operands ?? instruction).match(LOCAL) ?? [],
    ),
  );
}

/** Whether a block ends by going back. Every loop has one that does. */
export function branchesBack({ blocks }: IrFunction, index: number, positions: Map<string, number>): boolean {
  const terminator = at(at(blocks, index).instructions, -1);
  return [...terminator.matchAll(BRANCH_TARGET)].some(
    ([, label = '']) => (positions.get(label) ?? 0) <= index,
  );
}

/** Instructions that add to one of the counters in support.cc. `id` makes their names unique in the function. */
export function addToCounter(counter: string, amount: number, id: string): string[] {
  if (amount === 0) return [];
  return [
    `%count.${id} = load double, ptr @${counter}`,
    `%counted.${id} = fadd double %count.${id}, ${Math.round(amount)}.0`,
    `store double %counted.${id}, ptr @${counter}`,
  ];
}
