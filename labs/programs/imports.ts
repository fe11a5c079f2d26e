// Everything that a program's WebAssembly can call. It can reach nothing else.
import { checkHostAccess } from './cuda/host-accesses';
import { unsigned, type Call, type Process } from './cuda/process';
import { RUNTIME_API } from './cuda/runtime-api';
import type { AccessMode } from './definition/layout';
import { Fatal } from './definition/problems';
import { kernelImports } from './kernel/imports';
import type { WasmFunction } from './sandbox/platform';
import { SYSTEM_CALLS } from './system-calls';

const WASI = 'wasi_snapshot_preview1';

/** What server/compiler/support.cc and the headers declare for the host's code. */
const SUPPORT_CALLS: Record<string, Call<number | void>> = {
  __lanelab_allocate: ({ heap }, bytes, alignment) => heap.allocate(unsigned(bytes), unsigned(alignment)),
  __lanelab_release: ({ heap }, address) => heap.release(address),
  __lanelab_size_of: ({ heap }, address) => heap.sizeOf(address),
  __lanelab_host_access: (process, address, bytes, mode, site) =>
    checkHostAccess(process, address, unsigned(bytes), mode as AccessMode, site),

  __lanelab_wide_size(process, bytes: number | bigint) {
    process.wideSize = Number(BigInt.asUintN(64, BigInt(bytes)));
    return 0;
  },

  __lanelab_many_turns({ gpus, limits, sandbox }, site) {
    if (gpus.running) gpus.running.loopTurned(site);
    else limits.hostTurned(sandbox.site(site));
  },

  __lanelab_unsupported({ sandbox }, what) {
    const message = `${sandbox.text(what)} is not possible in the sandbox, which has no files, threads or catching. The manual’s page on programs lists what there is.`;
    throw new Fatal({ code: 'unsupported', message, at: sandbox.site() });
  },
};

const HOST_CALLS = { ...RUNTIME_API, ...SUPPORT_CALLS };

/** The functions are needed to make the sandbox, and the process only once that is made. */
export function importsFor(
  processOf: () => Process,
): Record<'env' | typeof WASI, Record<string, WasmFunction>> {
  const bound = (calls: Record<string, (process: Process, ...args: never[]) => number | void>) =>
    Object.fromEntries(
      Object.entries(calls).map(([name, call]) => [name, (...args: never[]) => call(processOf(), ...args)]),
    );
  return {
    env: { ...bound(HOST_CALLS), ...kernelImports(() => processOf().gpus.running) },
    [WASI]: bound(SYSTEM_CALLS),
  };
}

export function isImport(module: string, name: string): boolean {
  const imports = importsFor(() => {
    throw new Error('Only the names are wanted.');
  });
  return (module === 'env' || module === WASI) && Object.hasOwn(imports[module], name);
}
