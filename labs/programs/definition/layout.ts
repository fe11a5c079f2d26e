// The sandbox's addresses, on which the compiler and the code that runs a program agree. They are signed 32-bit
// numbers, as WebAssembly passes them.
import { GiB, MiB } from '../../basics/units';

/** The stack comes first, so that one which overflows falls off the bottom. Static data follows, and then the heap. */
export const ADDRESS_SPACE_BYTES = 2 * GiB;

/**
 * Kernels name their __shared__ and __device__ variables by negative addresses, with no memory behind them. Each
 * access is sent on to the copy that belongs to its block or its GPU.
 */
export const FIRST_VARIABLE_ADDRESS = -2 * GiB + 16 * MiB;
export const GAP_BETWEEN_VARIABLES = MiB;

/** How a kernel or the host touches memory. A poll is a volatile read, and a signal is a volatile write. */
export const READ = 0;
export const WRITE = 1;
export const POLL = 2;
export const SIGNAL = 3;
export const ATOMIC = 4;
export const MODES = 5;
export type AccessMode = typeof READ | typeof WRITE | typeof POLL | typeof SIGNAL | typeof ATOMIC;

export const writes = (mode: AccessMode) => mode !== READ && mode !== POLL;
