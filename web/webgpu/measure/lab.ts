// A WebGPU device with the few operations that the experiments are written in.
import { Hung } from '../../../labs/basics/errors';
import { MiB } from '../../../labs/basics/units';
import type { Emit } from '../../../labs/result/events';
import type { Adapter, Notebook } from '../../../labs/result/result';
import { WORD } from '../../../labs/runtime/memory';
import { DEVICE_LOST, type OpenedDevice } from '../device/adapter';

export const GROUP = 256;
const SOFTWARE_SIZE = MiB;
const DEADLINE_MS = 10_000;

/** Encodes one launch. */
export type Launch = (pass: GPUComputePassEncoder) => void;

export class WebGpuLab {
  readonly device: GPUDevice;
  readonly adapter: Adapter;
  readonly notebook: Notebook = { steps: [] };
  /** WebGPU reports errors late and aside, so every wait looks here. */
  private trouble?: Error;
  private interrupt?: (trouble: Error) => void;
  private readonly landings = new Map<number, GPUBuffer>();

  constructor(
    { device, adapter }: OpenedDevice,
    readonly emit: Emit,
  ) {
    this.device = device;
    this.adapter = adapter;
    void device.lost.then(() => this.stop(new Error(DEVICE_LOST)));
    device.addEventListener('uncapturederror', ({ error }) =>
      this.stop(new Error(`WebGPU refused: ${error.message}`)),
    );
  }

  now(): number {
    return 1000 * performance.now();
  }

  step(title: string): void {
    this.emit({ type: 'step', title });
  }

  /** As much of the wanted size as the adapter allows, in whole groups of four-word loads. */
  fit(size: number): number {
    const { maxBufferSize, maxStorageBufferBindingSize } = this.device.limits;
    const most = Math.min(
      size,
      maxBufferSize,
      maxStorageBufferBindingSize,
      this.adapter.software ? SOFTWARE_SIZE : Infinity,
    );
    return most - (most % (4 * WORD * GROUP));
  }

  buffer(size: number): GPUBuffer {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return this.device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  }

  holding(words: Uint32Array<ArrayBuffer> | number[]): GPUBuffer {
    const buffer = this.buffer(words.length * WORD);
    this.device.queue.writeBuffer(buffer, 0, words instanceof Array ? Uint32Array.from(words) : words);
    return buffer;
  }

  pipeline(
    code: string,
    entryPoint = 'main',
    layout: GPUPipelineLayout | 'auto' = 'auto',
  ): Promise<GPUComputePipeline> {
    const module = this.device.createShaderModule({ code });
    return this.until(this.device.createComputePipelineAsync({ layout, compute: { module, entryPoint } }));
  }

  /** Buffers are bound in order. More groups than one dimension allows spill into the second. */
  launch(pipeline: GPUComputePipeline, buffers: (GPUBuffer | GPUBufferBinding)[], groups: number): Launch {
    const entries = buffers.map((buffer, binding) => ({
      binding,
      resource: 'buffer' in buffer ? buffer : { buffer },
    }));
    const bindings = this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    const rows = Math.ceil(groups / this.device.limits.maxComputeWorkgroupsPerDimension);
    return (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindings);
      pass.dispatchWorkgroups(Math.ceil(groups / rows), rows);
    };
  }

  submit(encode: (encoder: GPUCommandEncoder) => void): void {
    const encoder = this.device.createCommandEncoder();
    encode(encoder);
    this.device.queue.submit([encoder.finish()]);
  }

  dispatch(launch: Launch, times = 1, timestampWrites?: GPUComputePassTimestampWrites): void {
    this.submit((encoder) => {
      const pass = encoder.beginComputePass({ timestampWrites });
      for (let time = 0; time < times; time++) launch(pass);
      pass.end();
    });
  }

  finish(): Promise<void> {
    return this.until(this.device.queue.onSubmittedWorkDone());
  }

  /** Ends in an ordinary array. A mapping alone proves nothing, since it may be of memory that is still on the GPU. */
  async read(
    buffer: GPUBuffer,
    into = new Uint32Array(buffer.size / WORD),
    offset = 0,
  ): Promise<Uint32Array<ArrayBuffer>> {
    const size = into.byteLength;
    const landing =
      this.landings.get(size) ??
      this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    this.landings.set(size, landing);
    this.submit((encoder) => encoder.copyBufferToBuffer(buffer, offset, landing, 0, size));
    await this.until(landing.mapAsync(GPUMapMode.READ));
    into.set(new Uint32Array(landing.getMappedRange()));
    landing.unmap();
    return into;
  }

  /** Ends the wait under way, and every later one, with this error. */
  stop(trouble: Error): void {
    this.trouble ??= trouble;
    this.interrupt?.(this.trouble);
  }

  until<T>(work: Promise<T>): Promise<T> {
    let deadline: ReturnType<typeof setTimeout>;
    return new Promise<T>((resolve, reject) => {
      this.interrupt = reject;
      deadline = setTimeout(
        () => this.stop(new Hung(`The GPU had not finished after ${DEADLINE_MS / 1000} s.`)),
        DEADLINE_MS,
      );
      work.then(resolve, (error: Error) => reject(this.trouble ?? error));
      if (this.trouble) reject(this.trouble);
    }).finally(() => clearTimeout(deadline));
  }
}
