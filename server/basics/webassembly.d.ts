// TypeScript declares WebAssembly only with the DOM, which the server must not see. This is the part that it uses.
declare namespace WebAssembly {
  class Module {
    constructor(bytes: Uint8Array);
    static imports(module: Module): { module: string; name: string }[];
  }

  class Instance {
    constructor(module: Module, imports: object);
    readonly exports: Record<string, unknown>;
  }

  class RuntimeError extends Error {}
}
