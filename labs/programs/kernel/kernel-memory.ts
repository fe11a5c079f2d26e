// Answers each of a launch's accesses with the address to use, having checked and counted it.
import { GAP_BETWEEN_VARIABLES, MODES, type AccessMode } from '../definition/layout';
import type { Problem } from '../definition/problems';
import type { Range } from '../sandbox/address-ranges';
import { NULL_BYTES } from '../sandbox/address-space';
import { holds, type Allocation } from '../sandbox/allocation';
import type { Block } from './block';
import { BufferUse, type LaunchOrder, type SiteUse } from './buffer-use';
import { KernelFault, type KernelContext } from './context';
import type { SharedVariable } from './shared-memory';
import * as stray from './stray-accesses';

/** An access that just misses its buffer goes to a place of this size, and the kernel runs on, as on a GPU. */
const SCRATCH_BYTES = 4096;

/** Addresses that one site has been found to use rightly. With neither `shared` nor `use`, they are the thread's own. */
class Window {
  // JavaScript works much more quickly with numbers that it knows to be integers.
  readonly start: number = 0;
  readonly bytes: number = 0;

  constructor(
    start: number,
    bytes: number,
    readonly shared?: SharedVariable,
    readonly use?: SiteUse,
  ) {
    this.start = start | 0;
    this.bytes = bytes | 0;
  }

  holds(address: number, bytes: number): boolean {
    const offset = (address - this.start) | 0;
    return offset >= 0 && bytes <= this.bytes - offset;
  }
}

const within = ({ start, end }: Range, address: number, bytes: number) =>
  address >= start && address + bytes <= end;

export class KernelMemory {
  readonly buffers = new Map<Allocation, BufferUse>();
  accesses = 0;
  /** The kernel's stack lies below the host's. */
  stackEnd = 0;
  private readonly windows: (Window | undefined)[] = [];
  private readonly straySites = new Set<number>();
  private scratch?: Range;

  /** `readOnly` are the launch's arguments, the built-in variables and the program's constants. */
  constructor(
    private readonly context: KernelContext,
    private readonly launch: LaunchOrder,
    private readonly sharedVariables: SharedVariable[],
    private readonly readOnly: Range[],
  ) {}

  access(
    block: Block,
    address: number,
    bytes: number,
    alignment: number,
    mode: AccessMode,
    site: number,
  ): number {
    let window = this.windows[site * MODES + mode];
    if (!window?.holds(address, bytes)) {
      window = this.open(block, address, bytes, mode, site);
      if (!window) return this.scratchAddress();
    }
    const { shared, use } = window;
    if (!shared && !use) return address;

    this.accesses++;
    block.threads.lastAccess = site;
    if (address & (alignment - 1)) throw this.misaligned(block, address, alignment, mode, site);
    const offset = (address - window.start) | 0;
    if (shared) return block.shared.access(shared, shared.offset + offset, bytes, mode, site);
    return use ? use.buffer.access(use, offset, bytes, mode, block.threads) : address;
  }

  /** Where the bytes at an address really are, for the C library, whose accesses are not traced. */
  resolve(block: Block, address: number): number {
    if (address >= 0) return address;
    const shared = this.sharedNear(address);
    if (shared) return block.shared.range.start + shared.offset + address - shared.variable.address;
    const variable = this.variableNear(address);
    return variable ? variable.allocation.start + address - variable.start : 0;
  }

  /** Brings every footprint up to date. */
  flush(): void {
    for (const buffer of this.buffers.values()) buffer.flush();
  }

  close(): void {
    for (const buffer of this.buffers.values()) buffer.close();
    if (this.scratch) this.context.addresses.giveBack(this.scratch);
  }

  /** Gives nothing for an access that just misses, and throws for one that a GPU would not survive. */
  private open(
    block: Block,
    address: number,
    bytes: number,
    mode: AccessMode,
    site: number,
  ): Window | undefined {
    const window =
      this.ownWindow(block, address, bytes) ?? this.checkedWindow(block, address, bytes, mode, site);
    const index = site * MODES + mode;
    // JavaScript reads a list with holes much more slowly.
    while (this.windows.length < index) this.windows.push(undefined);
    if (window) this.windows[index] = window;
    return window;
  }

  private ownWindow({ frames }: Block, address: number, bytes: number): Window | undefined {
    const isHere = (range?: Range) => range !== undefined && within(range, address, bytes);
    const range =
      [{ start: NULL_BYTES, end: this.stackEnd }, frames].find(isHere) ?? this.readOnly.find(isHere);
    return range && new Window(range.start, range.end - range.start);
  }

  private checkedWindow(
    block: Block,
    address: number,
    bytes: number,
    mode: AccessMode,
    site: number,
  ): Window | undefined {
    const access = () => this.describe(block, address, bytes, mode, site);
    const shared = this.sharedNear(address);
    if (shared) {
      const window = new Window(shared.variable.address, shared.bytes, shared);
      if (window.holds(address, bytes)) return window;
      return this.missed(() => stray.outOfShared(access(), shared), bytes, site);
    }

    const { addresses, heap } = this.context;
    const variable = this.variableNear(address);
    const allocation = variable?.allocation ?? heap.bufferAt(address);
    if (!allocation) {
      const onHost = address >= NULL_BYTES && address < addresses.heapStart;
      throw this.fault(onHost ? stray.inPageable(access()) : stray.nowhere(access()), site);
    }
    const { device } = this.launch.operation.stream;
    const { kind, device: owner = 0 } = allocation;
    if (kind === 'pageable') throw this.fault(stray.inPageable(access(), allocation), site);
    if (allocation.freed) throw this.fault(stray.afterFree(access(), allocation), site);
    if (kind === 'device' && owner !== device.number && !device.peers.has(owner))
      throw this.fault(stray.inPeer(access(), allocation, device), site);
    const start = variable?.start ?? allocation.start;
    if (!holds({ start, bytes: allocation.bytes }, address, bytes))
      return this.missed(() => stray.outOfBounds(access(), allocation, start), bytes, site);

    const buffer = this.buffers.get(allocation) ?? new BufferUse(this.context, this.launch, allocation);
    this.buffers.set(allocation, buffer);
    return new Window(start, allocation.bytes, undefined, buffer.at(site, mode));
  }

  private sharedNear(address: number): SharedVariable | undefined {
    if (address >= 0) return undefined;
    return this.sharedVariables.find(({ variable, bytes }) => isNear(address, variable.address, bytes));
  }

  private variableNear(address: number): { allocation: Allocation; start: number } | undefined {
    if (address >= 0) return undefined;
    const { variables } = this.context.sandbox.program;
    const index = variables.findIndex(
      (variable) => variable.space === 'device' && isNear(address, variable.address, variable.bytes),
    );
    const start = variables[index]?.address;
    if (start === undefined) return undefined;
    return { allocation: this.context.variable(index, this.launch.operation.stream.device), start };
  }

  private describe(
    { threads }: Block,
    address: number,
    bytes: number,
    mode: AccessMode,
    site: number,
  ): stray.StrayAccess {
    return { thread: threads.subject, address, bytes, mode, at: this.context.sandbox.site(site) };
  }

  private misaligned(
    block: Block,
    address: number,
    alignment: number,
    mode: AccessMode,
    site: number,
  ): KernelFault {
    const problem = stray.misaligned(this.describe(block, address, alignment, mode, site), alignment);
    return this.fault(problem, site, 'cudaErrorMisalignedAddress');
  }

  private missed(problem: () => Problem, bytes: number, site: number): undefined {
    if (bytes > SCRATCH_BYTES) throw this.fault(problem(), site);
    this.accesses++;
    if (!this.straySites.has(site)) this.report(problem(), site);
    this.straySites.add(site);
    return undefined;
  }

  private fault(
    problem: Problem,
    site: number,
    error: KernelFault['errorName'] = 'cudaErrorIllegalAddress',
  ): KernelFault {
    this.report(problem, site);
    return new KernelFault(
      error,
      `${this.launch.operation.description} made an access that a GPU does not allow`,
    );
  }

  private report(problem: Problem, site: number): void {
    const { problems, sandbox } = this.context;
    problems.report(problem.code, [sandbox.site(site)], () => problem);
  }

  private scratchAddress(): number {
    const { addresses, sandbox } = this.context;
    this.scratch ??= addresses.borrow(SCRATCH_BYTES);
    sandbox.setWord(this.scratch.start, 0);
    return this.scratch.start;
  }
}

function isNear(address: number, start: number, bytes: number): boolean {
  return address >= start - GAP_BETWEEN_VARIABLES && address < start + bytes + GAP_BETWEEN_VARIABLES;
}
