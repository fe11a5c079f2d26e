import type { WebGpuLab } from '../measure/lab';

/** The learner's shader does not do what was asked. The message says how. */
export class Wrong extends Error {}

export interface Task {
  /** Follows the learner's code, where that is not a whole shader. */
  harness?: string;
  /** Tries the shader on fresh random input, and throws `Wrong` if it fails. Then measures before and after. */
  attempt(bench: WebGpuLab, code: string, starter: string): Promise<void>;
}

/** An odd number, so that no shader can count on its threads dividing the work evenly. */
export const awkwardLength = () => 50_001 + 2 * Math.floor(Math.random() * 5000);

export const randomWords = (length: number) => Uint32Array.from({ length }, () => Math.random() * 2 ** 32);

/** Every binding is declared here, so that a draft which ignores one still runs. */
export function pipelineWith(bench: WebGpuLab, code: string, ...types: GPUBufferBindingType[]) {
  const { device } = bench;
  const entries = types.map((type, binding) => ({
    binding,
    visibility: GPUShaderStage.COMPUTE,
    buffer: { type },
  }));
  return bench.pipeline(
    code,
    'main',
    device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] }),
  );
}
