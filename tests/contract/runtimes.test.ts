import { beforeAll, describe, it, vi } from 'vitest';
import { Simulator } from '../../labs/simulator/simulator';
import { Driver } from '../../native/driver';
import { NativeRuntime } from '../../native/runtime';
import { Sysfs } from '../../server/discovery/sysfs';
import { builtIn } from '../support/machines';
import { standInEnv } from '../support/stand-in';
import { suiteNeeding } from '../support/tools';
import { CONTRACT, NUMA_CONTRACT } from './cases';
import { declareCases } from './helpers';
import { MANAGED_CONTRACT, PEER_CONTRACT, SLICE_CONTRACT, TWO_GPU_CONTRACT } from './optional-cases';

const everything = {
  ...CONTRACT,
  ...MANAGED_CONTRACT,
  ...NUMA_CONTRACT,
  ...TWO_GPU_CONTRACT,
  ...PEER_CONTRACT,
  ...SLICE_CONTRACT,
};

describe('the simulator', () => declareCases(it, everything, () => new Simulator(builtIn('teaching-rig'))));

suiteNeeding(['addon', 'standIn'], 'the addon, on the stand-in driver', () => {
  beforeAll(() => {
    const env = { ...standInEnv, STAND_IN_GPUS: '2', LANELAB_NO_MANAGED_MEMORY: '' };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  });
  declareCases(it, everything, () => new NativeRuntime(Driver.open(), (node) => new Sysfs('/').cpusOf(node)));
});
