// The lab's own CUDA headers, as files for the compiler.
import { basename } from 'node:path';
import { ENUMERATIONS, FLAGS } from '../../labs/programs/definition/cuda-constants';

export const CUDA_FOLDER = '/cuda';

const WRITTEN = import.meta.glob<string>('../../labs/programs/include/*.h', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** Headers of NVIDIA's whose contents, as far as the lab has them, are in another of ours. */
const ALIASES = {
  'cuda.h': 'cuda_runtime.h',
  'device_launch_parameters.h': 'cuda_runtime.h',
  'device_atomic_functions.h': 'cuda_runtime.h',
  'builtin_types.h': 'cuda_runtime.h',
  'vector_functions.h': 'cuda_runtime.h',
  'nvtx3/nvToolsExt.h': 'nvToolsExt.h',
};

function driverTypes(): string {
  const enumerations = Object.entries(ENUMERATIONS).map(([name, members]) => {
    const list = Object.entries(members).map(([member, value]) => `${member} = ${value}`);
    return `enum ${name} { ${list.join(', ')} };`;
  });
  const flags = Object.entries(FLAGS).map(([name, value]) => `#define ${name} (${value})`);
  return ['#pragma once', ...enumerations, ...flags, ''].join('\n');
}

export const CUDA_HEADERS: Record<string, string> = Object.fromEntries(
  [
    ...Object.entries(WRITTEN).map(([path, text]) => [basename(path), text]),
    ...Object.entries(ALIASES).map(([name, target]) => [name, `#include "${CUDA_FOLDER}/${target}"\n`]),
    ['driver_types.h', driverTypes()],
  ].map(([name, text = '']) => [`${CUDA_FOLDER}/${name}`, text]),
);
