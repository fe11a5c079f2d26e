import type { Platform } from '../../labs/programs/sandbox/platform';

/** What a program's sandbox is made of in Node. */
export function nodePlatform(print: Platform['print']): Platform {
  const startedAt = performance.now();
  return {
    instantiate: (wasm, imports) => new WebAssembly.Instance(new WebAssembly.Module(wasm), imports).exports,
    isTrap: (error) => error instanceof WebAssembly.RuntimeError,
    encode: (text) => Buffer.from(text),
    decode: (bytes) => Buffer.from(bytes).toString(),
    print,
    secondsSoFar: () => (performance.now() - startedAt) / 1000,
  };
}
