import type { Kernel } from '../labs/runtime/kernel';
import type { Grid } from '../labs/runtime/runtime';
import { cString } from './addon';
import type { Driver } from './driver';

const PTX = import.meta.glob<string>('./ptx/*.ptx', { query: '?raw', import: 'default', eager: true });
const MAX_ARGUMENTS = 32;

/** Loads each module once for each GPU, when it is first used, and launches its kernels. */
export class Launcher {
  private readonly modules = new Map<string, { device: number; module: bigint }>();
  private readonly functions = new Map<string, bigint>();
  // cuLaunchKernel wants a pointer to each argument. A narrower one is the low end of its 8-byte slot.
  private readonly slots = new BigUint64Array(new ArrayBuffer(8 * MAX_ARGUMENTS));
  private readonly pointers: BigUint64Array;

  constructor(private readonly driver: Driver) {
    const first = driver.addon.addressOf(this.slots);
    this.pointers = this.slots.map((_, index) => first + BigInt(8 * index));
  }

  launch(
    kernel: Pick<Kernel, 'name' | 'module'>,
    grid: Grid,
    args: bigint[],
    device: number,
    stream: bigint,
  ): void {
    const entry = this.entry(kernel, device);
    this.slots.set(args);
    // The grid and the block have one dimension each, and there is no dynamic shared memory.
    this.driver.call(
      'cuLaunchKernel',
      entry,
      grid.blocks,
      1,
      1,
      grid.threads,
      1,
      1,
      0,
      stream,
      this.pointers,
      0n,
    );
  }

  unloadAll(): void {
    for (const { device, module } of this.modules.values()) {
      this.driver.use(device);
      this.driver.call('cuModuleUnload', module);
    }
    this.modules.clear();
    this.functions.clear();
  }

  private entry({ name, module }: Pick<Kernel, 'name' | 'module'>, device: number): bigint {
    const key = `${name} ${device}`;
    const entry =
      this.functions.get(key) ??
      this.driver.handle('cuModuleGetFunction', this.module(module, device), cString(name));
    this.functions.set(key, entry);
    return entry;
  }

  private module(name: string, device: number): bigint {
    const key = `${name} ${device}`;
    const ptx = PTX[`./ptx/${name}.ptx`];
    if (!ptx) throw new Error(`There is no PTX for ${name}.cu. Run "npm run ptx".`);
    const module = this.modules.get(key)?.module ?? this.driver.handle('cuModuleLoadData', cString(ptx));
    this.modules.set(key, { device, module });
    return module;
  }
}
