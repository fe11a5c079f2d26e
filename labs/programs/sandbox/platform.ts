// What running a program needs from the JavaScript around it. labs/ uses the API of neither Node nor a browser.

/** WebAssembly passes a 64-bit integer as a bigint, and all else as a number. */
export type WasmFunction = (...args: never[]) => number | bigint | void;

export interface Platform {
  /** `imports` are by module and then by name. Gives the exports. */
  instantiate(
    wasm: Uint8Array,
    imports: Record<string, Record<string, WasmFunction>>,
  ): Record<string, unknown>;
  /** Whether an error is the WebAssembly's own, such as an access outside its memory. */
  isTrap(error: unknown): error is Error;
  encode(text: string): Uint8Array;
  decode(bytes: Uint8Array): string;
  print(stream: 'stdout' | 'stderr', bytes: Uint8Array): void;
  /** Real seconds since the run began. A program cannot read this clock. */
  secondsSoFar(): number;
}
