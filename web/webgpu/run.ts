// Runs a WebGPU experiment by its id. It needs no page, so the GPU tests run the same code through Dawn.
import type { WebGpuLab } from './measure/lab';
import { withWebGpuLab, type SessionOptions } from './measure/session';

type WebGpuExperiment = (lab: WebGpuLab, size: number) => Promise<void>;

const EXPERIMENTS = import.meta.glob<WebGpuExperiment>('./experiments/*.ts', {
  import: 'default',
  eager: true,
});

export function runOnWebGpu(
  gpu: GPU | undefined,
  id: string,
  { size }: Record<string, unknown>,
  options?: SessionOptions,
) {
  const experiment = EXPERIMENTS[`./experiments/${id}.ts`];
  if (!experiment) throw new Error(`${id} is not a WebGPU experiment.`);
  return withWebGpuLab(gpu, (lab) => experiment(lab, lab.fitSize(Number(size))), options);
}
