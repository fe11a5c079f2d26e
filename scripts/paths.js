import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const cache = join(root, '.cache');
export const BUILT_ADDON = 'native/build/Release/lanelab.node';
export const PREBUILT_ADDON = `prebuilds/${process.platform}-${process.arch}/lanelab.node`;
