import { formatBytes } from '../basics/units';
import { isHostMemory, type MemoryKind } from './memory';
import type { Runtime } from './runtime';

/** The share of free memory that a run may take, on each GPU and on the host. */
const MEMORY_SHARE = 1 / 4;

const poolOf = (kind: MemoryKind, gpu: number) =>
  isHostMemory(kind) ? 'host memory' : `memory on GPU ${gpu}`;

/** The memory that one run may still take. A GPU's slices draw on the same allowance, so each call names both. */
export class Allowance {
  private readonly bytesLeft = new Map<string, number>();

  constructor(private readonly runtime: Runtime) {}

  left(kind: MemoryKind, device: number, gpu: number): number {
    const { runtime } = this;
    const freeBytes = () =>
      isHostMemory(kind) ? runtime.host.freeMemory() : runtime.memGetInfo(device).free;
    return this.bytesLeft.get(poolOf(kind, gpu)) ?? freeBytes() * MEMORY_SHARE;
  }

  /** Gives the reason, if it cannot be had. */
  take(kind: MemoryKind, bytes: number, device: number, gpu: number): string | undefined {
    const pool = poolOf(kind, gpu);
    const left = this.left(kind, device, gpu);
    if (bytes > left) {
      return (
        `The lab takes at most a quarter of the free ${pool}. That leaves ${formatBytes(left)}, ` +
        `and this needs ${formatBytes(bytes)} more. Choose a smaller size, or close other programs.`
      );
    }
    this.bytesLeft.set(pool, left - bytes);
    return undefined;
  }

  giveBack(kind: MemoryKind, bytes: number, gpu: number): void {
    const pool = poolOf(kind, gpu);
    this.bytesLeft.set(pool, (this.bytesLeft.get(pool) ?? 0) + bytes);
  }
}
