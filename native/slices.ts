// Cuts a GPU into green contexts, each with multiprocessors of its own and nothing else of its own.
import { Unsupported } from '../labs/basics/errors';
import { range } from '../labs/basics/lists';
import { CU } from './constants';
import type { Driver } from './driver';

/** src/declarations.h: Resource. */
export const RESOURCE = { bytes: 144, multiprocessors: 96 };

/** Equal groups of a GPU's multiprocessors, as large as the driver will make that many. None if it will not. */
export function splitGpu(driver: Driver, ordinal: number, count: number) {
  if (!driver.library.cuGreenCtxCreate) return [];
  const whole = Buffer.alloc(RESOURCE.bytes);
  const resources = Buffer.alloc(RESOURCE.bytes * count);
  const device = driver.deviceOf(ordinal);
  if (driver.status('cuDeviceGetDevResource', device, whole, CU.CU_DEV_RESOURCE_TYPE_SM) !== 0) return [];

  // The lab's kernels use no clusters, and without them the driver can cut more evenly.
  const flags = CU.CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING;
  for (let size = Math.floor(whole.readUInt32LE(RESOURCE.multiprocessors) / count); size > 0; size--) {
    const groupCount = Uint32Array.of(count);
    const status = driver.status(
      'cuDevSmResourceSplitByCount',
      resources,
      groupCount,
      whole,
      0n,
      flags,
      size,
    );
    if (status !== 0 || groupCount[0] !== count) continue;
    return range(count).map((index) => {
      const resource = resources.subarray(index * RESOURCE.bytes, (index + 1) * RESOURCE.bytes);
      return { resource, multiprocessors: resource.readUInt32LE(RESOURCE.multiprocessors) };
    });
  }
  return [];
}

export function createSlices(driver: Driver, ordinal: number, count: number) {
  // A green context borrows the primary one, which would otherwise be made and destroyed for each.
  driver.use(ordinal);
  const groups = splitGpu(driver, ordinal, count);
  if (groups.length === 0)
    throw new Unsupported(`The driver cannot cut GPU ${ordinal} into ${count} slices.`);
  return groups.map(({ resource, multiprocessors }) => {
    const description = driver.handle('cuDevResourceGenerateDesc', resource, 1);
    const device = driver.deviceOf(ordinal);
    const green = driver.handle('cuGreenCtxCreate', description, device, CU.CU_GREEN_CTX_DEFAULT_STREAM);
    return { device: driver.addSlice(green, ordinal), multiprocessors };
  });
}
