// What a kernel's instructions cost a GPU, in turns of one FP32 lane. The ratios follow the table of throughputs in
// the CUDA programming guide. The lengths of division and of the maths functions are our estimates.
import { parseCall, parseResult } from './instructions';

export interface InstructionCost {
  instructions: number;
  fp64Instructions: number;
}

/** A multiprocessor has a quarter as many load and store units as FP32 lanes. */
export const ACCESS_COST = 4;

const SIMPLE = /^(?:f?add|f?sub|f?mul|[if]cmp|and|or|xor|shl|[al]shr|select)$/;
const CONVERSION = /^(?:fpto[su]i|[su]itofp|fpext|fptrunc)$/;
const DIVISION = /^(?:[suf]div|[suf]rem)$/;
const COSTS = { conversion: 4, divisionByConstant: 3, floatDivision: 10, integerDivision: 24 };

/** By the name of a function of the C library, or of the intrinsic that stands for it. */
const MATHS: [RegExp, number][] = [
  [/^(?:fmuladd|fma|fmin|fmax|minnum|maxnum|copysign|ctpop|ctlz|cttz|abs)f?$/, 1],
  [/^(?:floor|ceil|trunc|rint|round|nearbyint)f?$/, 8],
  [/^(?:sqrt|exp|exp2)f?$/, 10],
  [/^(?:sin|cos|log|log2|log10|tanh|erf|cbrt|hypot|expm1|log1p)f?$/, 25],
  [/^(?:tan|asin|acos|atan|atan2|sinh|cosh|erfc|fmod)f?$/, 40],
  [/^(?:pow|tgamma|lgamma)f?$/, 70],
];

/** The special function units do these beside the other arithmetic, which waits only for their set-up. */
export const FAST_MATHS = /^_ZL\d+(?:__(?:sin|cos|tan|exp|exp10|log|log2|log10|pow|fdivide)f|rsqrtf)f/;
const FAST_MATHS_COST = 4;

function callCost(callee: string): number {
  if (FAST_MATHS.test(callee)) return FAST_MATHS_COST;
  const name = /^(?:llvm\.)?(\w+)/.exec(callee)?.[1] ?? '';
  return MATHS.find(([pattern]) => pattern.test(name))?.[1] ?? 0;
}

function operationCost(opcode: string, operands: string): number {
  if (SIMPLE.test(opcode)) return 1;
  if (CONVERSION.test(opcode)) return operands.includes('double') ? 1 : COSTS.conversion;
  if (!DIVISION.test(opcode)) return 0;
  if (opcode.startsWith('f')) return COSTS.floatDivision;
  return /, -?\d+(?:,|$)/.test(operands) ? COSTS.divisionByConstant : COSTS.integerDivision;
}

export function costOf(instruction: string): InstructionCost {
  const parsed = parseResult(instruction);
  if (!parsed) return { instructions: 0, fp64Instructions: 0 };
  const { opcode, operands } = parsed;
  const cost =
    opcode === 'call' ? callCost(parseCall(instruction)?.callee ?? '') : operationCost(opcode, operands);
  const double = opcode !== 'select' && /\bdouble\b/.test(operands);
  return { instructions: double ? 0 : cost, fp64Instructions: double ? cost : 0 };
}

/** A GPU's compiler unrolls counted loops, so that the counting costs next to nothing. */
export const onlyCountsALoop = (label: string) => /^for\.(?:cond|inc)\d*$/.test(label);
