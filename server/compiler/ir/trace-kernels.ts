// Makes device code report its accesses, calls, loops and instructions. It is not optimised yet, so every access in
// the source is seen, at its own line, and none that the source does not make.
import { at } from '../../../labs/basics/lists';
import { sum } from '../../../labs/basics/statistics';
import { POLL, READ, SIGNAL } from '../../../labs/programs/definition/layout';
import { WORD } from '../../../labs/runtime/memory';
import type { DebugInfo } from './debug-info';
import { ACCESS_COST, costOf, FAST_MATHS, onlyCountsALoop } from './instruction-costs';
import {
  addToCounter,
  branchesBack,
  parseAccesses,
  parseCall,
  pointerOrigins,
  sizeOf,
  typeOf,
  usedValues,
  valueOf,
  type Accessing,
  type Call,
} from './instructions';
import type { IrFunction, IrModule } from './ir-module';
import type { Sites } from './sites';

const DECLARATIONS = [
  '@__lanelab_site = external global i32',
  '@__lanelab_instructions = external global double',
  '@__lanelab_fp64_instructions = external global double',
  'declare ptr @__lanelab_access(ptr, i32, i32, i32, i32)',
  'declare ptr @__lanelab_resolve(ptr)',
  'declare void @__lanelab_turn(i32)',
  'declare i1 @__lanelab_should_yield()',
];

/** A thread that reads a flag may be waiting for another, so it lets others run now and then. */
const AFTER_POLL = `define internal void @__lanelab_after_poll() alwaysinline {
entry:
  %yields = call i1 @__lanelab_should_yield()
  br i1 %yields, label %yield, label %done
yield:
  call void @__lanelab_suspend()
  br label %done
done:
  ret void
}`;

/** nvcc fuses a multiplication with an addition, and WebAssembly cannot. A double holds the product exactly. */
const FUSED_MULTIPLY_ADD = `define internal float @__lanelab_fused(float %a, float %b, float %c) alwaysinline {
entry:
  %wide.a = fpext float %a to double
  %wide.b = fpext float %b to double
  %wide.c = fpext float %c to double
  %product = fmul double %wide.a, %wide.b
  %sum = fadd double %product, %wide.c
  %rounded = fptrunc double %sum to float
  ret float %rounded
}`;

export const TRACING_HELPERS = [AFTER_POLL, FUSED_MULTIPLY_ADD].join('\n');

const POLLED = 'call void @__lanelab_after_poll()';
const IS_ATOMIC = /^_ZL\d+atomic[A-Z]/;
const BUILT_IN_VARIABLES = ['@threadIdx', '@blockIdx', '@blockDim', '@gridDim'];

/** A GPU that divides an integer by zero gives all ones and goes on, where WebAssembly would stop. */
function withoutTrap(instruction: string): string[] {
  const [, result, opcode, type, dividend, divisor] =
    /^%(\S+) = ([su](?:div|rem)) (?:exact )?(i\d+) ([^,]+), (%[^,]+)/.exec(instruction) ?? [];
  if (!result) return [instruction];
  return [
    `%by.zero.${result} = icmp eq ${type} ${divisor}, 0`,
    `%divisor.${result} = select i1 %by.zero.${result}, ${type} 1, ${type} ${divisor}`,
    `%divided.${result} = ${opcode} ${type} ${dividend}, %divisor.${result}`,
    `%${result} = select i1 %by.zero.${result}, ${type} -1, ${type} %divided.${result}`,
  ];
}

class FunctionTracer {
  narrowestAccess = WORD;
  private readonly originOf;
  private readonly used;
  private instructions = 0;
  private nextId = 0;

  constructor(
    private readonly fn: IrFunction,
    private readonly number: number,
    private readonly debugInfo: DebugInfo,
    private readonly sites: Sites,
    private readonly untraced: Set<string>,
  ) {
    this.originOf = pointerOrigins(fn);
    this.used = usedValues(fn);
  }

  trace(): void {
    const { fn } = this;
    const positions = new Map(fn.blocks.map(({ label }, index) => [label, index]));
    fn.blocks.forEach((block, index) => {
      const terminator = at(block.instructions, -1);
      const free = onlyCountsALoop(block.label) || FAST_MATHS.test(fn.name);
      const costs = free ? [] : block.instructions.map(costOf);
      this.instructions = sum(costs.map((cost) => cost.instructions));
      const fp64Instructions = sum(costs.map((cost) => cost.fp64Instructions));
      const traced = block.instructions
        .slice(0, -1)
        .flatMap((instruction) => this.traceInstruction(instruction));
      block.instructions = [
        ...traced,
        ...addToCounter('__lanelab_instructions', this.instructions, `${index}`),
        ...addToCounter('__lanelab_fp64_instructions', fp64Instructions, `fp64.${index}`),
        ...(branchesBack(fn, index, positions)
          ? [`call void @__lanelab_turn(i32 ${this.siteOf(terminator)})`]
          : []),
        terminator,
      ];
    });
  }

  private traceInstruction(instruction: string): string[] {
    const accessing = parseAccesses(instruction);
    if (accessing) return this.traceAccesses(instruction, accessing);
    const call = parseCall(instruction);
    return call ? this.traceCall(instruction, call) : withoutTrap(instruction);
  }

  /** The lab answers each access with the address to use, which need not be the one that was asked for. */
  private traceAccesses(instruction: string, accessing: Accessing): string[] {
    const before: string[] = [];
    const after: string[] = [];
    const pointers = accessing.accesses.map(({ pointer, bytes, alignment, mode }) => {
      const { origin, onStack } = this.originOf(pointer);
      if (onStack || this.untraced.has(origin)) return pointer;
      const traced = `%traced.${this.nextId++}`;
      const site = this.siteOf(instruction);
      before.push(
        `${traced} = call ptr @__lanelab_access(ptr ${pointer}, i32 ${bytes}, i32 ${alignment}, i32 ${mode}, i32 ${site})`,
      );
      if (mode === POLL || mode === SIGNAL) after.push(POLLED);
      if (Number(bytes) % WORD !== 0) this.narrowestAccess = 1;
      this.instructions += ACCESS_COST;
      return traced;
    });
    return before.length > 0 ? [...before, accessing.withPointers(pointers), ...after] : [instruction];
  }

  private traceCall(instruction: string, call: Call): string[] {
    const { callee = '', result = '' } = call;
    if (/^llvm\.(?:fmuladd|fma)\.f32$|^fmaf$/.test(callee))
      return [instruction.replace(`@${callee}(`, '@__lanelab_fused(')];
    if (callee.startsWith('llvm.')) return [instruction];

    const resultUsed = this.used.has(result);
    const site = this.sites.add(this.debugInfo.positionOf(instruction), {
      function: this.number,
      resultUsed,
    });
    const lines = site ? [`store i32 ${site}, ptr @__lanelab_site`] : [];
    if (callee === this.fn.name) lines.push(`call void @__lanelab_turn(i32 ${site})`);
    const args = call.args.map((arg, index) => this.passedArgument(arg, index, callee, site, lines));
    lines.push(call.withArgs(args));
    if (site && IS_ATOMIC.test(callee)) {
      this.instructions += ACCESS_COST;
      if (resultUsed) lines.push(POLLED);
    }
    return lines;
  }

  /** The callee reads a struct that is passed by value, and printf reads a string, with no load to trace. */
  private passedArgument(arg: string, index: number, callee: string, site: number, lines: string[]): string {
    const pointer = valueOf(arg);
    const { origin, onStack } = this.originOf(pointer);
    if (typeOf(arg) !== 'ptr' || onStack || this.untraced.has(origin)) return arg;
    const traced = `%traced.${this.nextId++}`;
    const copied = /\bbyval\((.*?)\) /.exec(arg)?.[1];
    if (copied) {
      const bytes = sizeOf(copied);
      lines.push(
        `${traced} = call ptr @__lanelab_access(ptr ${pointer}, i32 ${bytes}, i32 1, i32 ${READ}, i32 ${site})`,
      );
    } else if (callee === 'printf' && index > 0) {
      lines.push(`${traced} = call ptr @__lanelab_resolve(ptr ${pointer})`);
    } else {
      return arg;
    }
    return arg.slice(0, -pointer.length) + traced;
  }

  private siteOf(instruction: string): number {
    return this.sites.add(this.debugInfo.positionOf(instruction), { function: this.number });
  }
}

/** `constants` are the read-only globals, which need no tracing. Gives the narrowest access, up to a word. */
export function traceKernels(
  module: IrModule,
  debugInfo: DebugInfo,
  sites: Sites,
  constants: string[],
): number {
  const untraced = new Set([...BUILT_IN_VARIABLES, ...constants.map((name) => `@${name}`)]);
  let narrowestAccess = WORD;
  for (const [number, fn] of module.functions.entries()) {
    if (fn.name.includes('__lanelab_')) continue;
    const tracer = new FunctionTracer(fn, number, debugInfo, sites, untraced);
    tracer.trace();
    narrowestAccess = Math.min(narrowestAccess, tracer.narrowestAccess);
  }
  module.globals.push(...DECLARATIONS);
  if (!module.globals.some((line) => line.includes('@__lanelab_suspend(')))
    module.globals.push('declare void @__lanelab_suspend() convergent');
  return narrowestAccess;
}
