import { cudaError, type CudaErrorName } from './cuda-error';

/** What a runtime keeps behind one kind of handle. A stale handle is an error here, not a crash in a driver. */
export class Handles<T> {
  private readonly live = new Map<number, T>();
  private nextId = 1;

  constructor(
    private readonly noun: string,
    private readonly error: CudaErrorName,
  ) {}

  add(value: T): number {
    this.live.set(this.nextId, value);
    return this.nextId++;
  }

  get({ id }: { id: number }): T {
    const value = this.live.get(id);
    if (value === undefined) throw cudaError(this.error, `This ${this.noun} was released or never existed`);
    return value;
  }

  /** As `get`, and the handle is stale from then on. */
  take(handle: { id: number }): T {
    const value = this.get(handle);
    this.live.delete(handle.id);
    return value;
  }

  all(): T[] {
    return [...this.live.values()];
  }

  takeAll(): T[] {
    return [...this.live.keys()].map((id) => this.take({ id }));
  }
}
