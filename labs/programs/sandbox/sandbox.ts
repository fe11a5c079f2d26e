import { WORD } from '../../runtime/memory';
import type { Dim3 } from '../../runtime/program-runtime';
import type { CompiledProgram, Site } from '../definition/program';
import type { Range } from './address-ranges';
import type { Platform } from './platform';

/** An exported variable of support.cc gives its address. */
interface WasmGlobal {
  value: number;
}

const BUILT_INS = ['threadIdx', 'blockIdx', 'blockDim', 'gridDim'] as const;
type BuiltIn = (typeof BUILT_INS)[number];

/** A program's WebAssembly instance, and its memory. The memory never grows, so these views stay good. */
export class Sandbox {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** What kernels may read among the host's globals. */
  readonly constants: Range[];
  private readonly siteAddress: number;

  constructor(
    readonly program: CompiledProgram,
    private readonly exports: Record<string, unknown>,
    readonly platform: Platform,
  ) {
    const { buffer } = exports.memory as { buffer: ArrayBuffer };
    this.bytes = new Uint8Array(buffer);
    this.view = new DataView(buffer);
    this.siteAddress = this.addressOf('__lanelab_site');
    this.constants = BUILT_INS.map((name) => ({
      start: this.addressOf(name),
      end: this.addressOf(name) + 3 * WORD,
    }));
    for (let entry = this.addressOf('__lanelab_constants'); this.word(entry) !== 0; entry += 2 * WORD)
      this.constants.push({ start: this.word(entry), end: this.word(entry) + this.word(entry + WORD) });
  }

  get stackPointer(): number {
    return (this.exports.__stack_pointer as WasmGlobal).value;
  }

  set stackPointer(address: number) {
    (this.exports.__stack_pointer as WasmGlobal).value = address;
  }

  /** The index of the latest call that the program made from one of its own files. */
  get currentSite(): number {
    return this.view.getInt32(this.siteAddress, true);
  }

  set currentSite(site: number) {
    this.view.setInt32(this.siteAddress, site, true);
  }

  /** A library's code has no sites, so 0 stands for the call that led into it. */
  site(index = 0): Site | undefined {
    const known = index || this.currentSite;
    return known ? this.program.sites[known] : undefined;
  }

  addressOf(variable: string): number {
    return (this.exports[variable] as WasmGlobal).value;
  }

  function(name: string): (argument?: number) => void {
    return this.exports[name] as (argument?: number) => void;
  }

  /** Its x, y and z. */
  builtIn(name: BuiltIn): Int32Array {
    return new Int32Array(this.bytes.buffer, this.addressOf(name), 3);
  }

  setBuiltIn(name: BuiltIn, { x, y, z }: Dim3): void {
    this.builtIn(name).set([x, y, z]);
  }

  /** What one of the counters in support.cc holds. */
  count(counter: string): number {
    return this.view.getFloat64(this.addressOf(counter), true);
  }

  /** As `count`, and it starts again. */
  takeCount(counter: string): number {
    const count = this.count(counter);
    this.view.setFloat64(this.addressOf(counter), 0, true);
    return count;
  }

  slice(address: number, bytes: number): Uint8Array {
    return this.bytes.subarray(address, address + bytes);
  }

  word(address: number): number {
    return this.view.getInt32(address, true);
  }

  setWord(address: number, value: number): void {
    this.view.setInt32(address, value, true);
  }

  text(address: number, maxBytes = 200): string {
    const bytes = this.slice(address, maxBytes);
    const end = bytes.indexOf(0);
    return this.platform.decode(end < 0 ? bytes : bytes.subarray(0, end));
  }

  /** Cuts the text short if it does not fit. */
  setText(address: number, text: string, room = Infinity): void {
    const encoded = this.platform.encode(text).subarray(0, room - 1);
    this.bytes.set(encoded, address);
    this.bytes[address + encoded.length] = 0;
  }
}
