import { MiB } from '../../../labs/basics/units';
import type { WebGpuLab } from '../measure/lab';

/** The learner's shader does not do what was asked. The message says how. */
export class WrongShader extends Error {}

export interface Task {
  /** Follows the learner's code, where that is not a whole shader. */
  harness?: string;
  /** Tries the shader on fresh random input, and throws `WrongShader` if it fails. Then measures before and after. */
  attempt(lab: WebGpuLab, code: string, starter: string): Promise<void>;
}

/** The bytes on which a right shader is timed. */
export const timedSize = (lab: WebGpuLab) => lab.fitSize(64 * MiB);

/** An odd number, so that no shader can count on its threads dividing the work evenly. */
export const randomOddLength = () => 50_001 + 2 * Math.floor(Math.random() * 5000);

export const randomWords = (length: number) => Uint32Array.from({ length }, () => Math.random() * 2 ** 32);

/** Every binding is declared here, so that a draft which ignores one still runs. */
export function pipelineWith(lab: WebGpuLab, code: string, ...types: GPUBufferBindingType[]) {
  const { device } = lab;
  const entries = types.map((type, binding) => ({
    binding,
    visibility: GPUShaderStage.COMPUTE,
    buffer: { type },
  }));
  const layout = device.createPipelineLayout({
    bindGroupLayouts: [device.createBindGroupLayout({ entries })],
  });
  return lab.pipeline(code, 'main', layout);
}
