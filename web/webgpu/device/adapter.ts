import { Unsupported } from '../../../labs/basics/errors';
import type { Adapter } from '../../../labs/result/result';

export interface OpenedDevice {
  device: GPUDevice;
  adapter: Adapter;
}

/** Each missing thing has its own sentence. */
async function requestAdapter(gpu: GPU | undefined): Promise<GPUAdapter> {
  if (!gpu) {
    throw new Unsupported(
      globalThis.isSecureContext
        ? 'This browser has no WebGPU.'
        : 'Browsers offer WebGPU only over https or on localhost, and this page is on neither.',
    );
  }
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Unsupported('This browser has WebGPU, but offers no GPU for it.');
  return adapter;
}

/** Browsers leave out as much of the name as they see fit. */
function describe({ info }: GPUAdapter): Adapter {
  const name = info.description || [info.vendor, info.architecture, info.device].filter(Boolean).join(' ');
  return { name: name.slice(0, 200) || 'an unnamed adapter', software: Boolean(info.isFallbackAdapter) };
}

export const findAdapter = async (gpu: GPU | undefined) => describe(await requestAdapter(gpu));

/** Each run and each animation opens a device of its own, so that losing one harms no other. */
export async function openDevice(gpu: GPU | undefined): Promise<OpenedDevice> {
  const adapter = await requestAdapter(gpu);
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const device = await adapter.requestDevice({
    requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
  return { device, adapter: describe(adapter) };
}

export const DEVICE_LOST = 'The browser took its GPU away. Try again, or carry on without this step.';
