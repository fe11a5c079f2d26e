// Carries out work on a WebGPU device. It needs no page, so the GPU tests run the same code through Dawn.
import type { BrowserReport } from '../../labs/api';
import { Hung, messageOf } from '../../labs/basics/errors';
import type { Emit } from '../../labs/result/events';
import type { Measurement } from '../../labs/result/result';
import { openDevice } from './device/adapter';
import { WebGpuLab } from './measure/lab';

type Protocol = (bench: WebGpuLab, size: number) => Promise<void>;
const PROTOCOLS = import.meta.glob<Protocol>('./experiments/*.ts', { import: 'default', eager: true });

export interface Watch {
  emit?: Emit;
  signal?: AbortSignal;
}

/** Throws `Unsupported` where there is no device. Any later trouble is a kind of ending. */
export async function onWorkbench(
  gpu: GPU | undefined,
  work: (bench: WebGpuLab) => Promise<void>,
  { emit, signal }: Watch = {},
): Promise<BrowserReport> {
  const measurements: Measurement[] = [];
  const bench = new WebGpuLab(await openDevice(gpu), (event) => {
    if (event.type === 'measurement') measurements.push(event.measurement);
    emit?.(event);
  });
  signal?.addEventListener('abort', () => bench.stop(new Error('The run was cancelled.')));
  const ending = await work(bench).then(
    () => ({ status: 'ok' as const }),
    (error: unknown) => ({
      status: signal?.aborted
        ? ('cancelled' as const)
        : error instanceof Hung
          ? ('hung' as const)
          : ('failed' as const),
      reason: messageOf(error).slice(0, 1000),
    }),
  );
  bench.device.destroy();
  return { ...ending, adapter: bench.adapter, measurements, skipped: bench.notebook.skipped };
}

export function runOnWebGpu(
  gpu: GPU | undefined,
  experiment: string,
  { size }: Record<string, unknown>,
  watch?: Watch,
) {
  const protocol = PROTOCOLS[`./experiments/${experiment}.ts`];
  if (!protocol) throw new Error(`${experiment} is not a WebGPU experiment.`);
  return onWorkbench(gpu, (bench) => protocol(bench, bench.fit(Number(size))), watch);
}
