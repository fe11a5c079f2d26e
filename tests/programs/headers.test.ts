// The lab writes its own CUDA headers. These tests hold them to NVIDIA's.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ENUMERATIONS, FLAGS } from '../../labs/programs/definition/cuda-constants';
import { LAB_HEADERS } from '../../labs/programs/definition/includes';
import { isImport } from '../../labs/programs/imports';
import { CUDA_HEADERS } from '../../server/compiler/headers';
import { lackedFeature } from '../../server/compiler/unsupported';
import { headerFolder } from '../support/stand-in';
import { suiteNeeding } from '../support/tools';

const api = CUDA_HEADERS['/cuda/cuda_runtime_api.h'];
const FUNCTIONS = [...api.matchAll(/^(cudaError_t|const char\*) (cuda\w+)\((.*)\);$/gm)].map(
  ([, result, name, parameters]) => ({
    result,
    name,
    parameters: parameters.replace(/ = [^,]+/g, ''),
  }),
);

/** CUDA 13 dropped these fields, and changed these calls to the form that the lab also has as an overload. */
const ONLY_IN_CUDA_12 =
  `cudaMemPrefetchAsync cudaMemAdvise clockRate memoryClockRate singleToDoublePrecisionPerfRatio
  deviceOverlap kernelExecTimeoutEnabled computeMode`.split(/\s+/);

/** Gives the compiler's complaints about code that sees NVIDIA's headers, so an empty text means success. */
function compile(lines) {
  const args = [
    '-std=c++17',
    '-fsyntax-only',
    '-w',
    '-I',
    headerFolder('cuda_runtime_api.h'),
    '-x',
    'c++',
    '-',
  ];
  const input = ['#include <cuda_runtime_api.h>', '#include <type_traits>', ...lines].join('\n');
  return spawnSync('g++', args, { input, encoding: 'utf8' }).stderr;
}

function realHeader(name) {
  return readFileSync(join(headerFolder('cuda_runtime_api.h'), name), 'utf8').replace(
    /\/\*.*?\*\/|\/\/[^\n]*/gs,
    '',
  );
}

it('implements every call that it declares', () => {
  const missing = FUNCTIONS.map(({ name }) => name).filter((name) => !isImport('env', name));
  expect(FUNCTIONS.length).toBeGreaterThan(50);
  // This one is written in C++, in support.cc.
  expect(missing).toEqual(['cudaGetDeviceProperties']);
});

it('knows which headers it has', () => {
  expect(Object.keys(CUDA_HEADERS).sort()).toEqual(LAB_HEADERS.map((name) => `/cuda/${name}`).sort());
});

suiteNeeding(['compiler', 'cudaHeader'], 'the lab’s CUDA headers', () => {
  const sameType = ({ result, name, parameters }) =>
    `static_assert(std::is_same_v<decltype(${name}), ${result}(${parameters})>, "${name}");`;

  it('declare each call as NVIDIA’s do', () => {
    expect(compile(FUNCTIONS.filter(({ name }) => !ONLY_IN_CUDA_12.includes(name)).map(sameType))).toBe('');
    expect(compile([sameType({ result: 'cudaError_t', name: 'cudaFree', parameters: 'int*' })])).toMatch(
      /static assertion failed/,
    );
  });

  it('give each constant NVIDIA’s value', () => {
    const constants = [...Object.values(ENUMERATIONS).flatMap(Object.entries), ...Object.entries(FLAGS)];
    expect(compile(constants.map(([name, value]) => `static_assert(${name} == ${value}, "${name}");`))).toBe(
      '',
    );
  });

  it('give a device’s properties NVIDIA’s names, and vectors their sizes', () => {
    const struct = /struct cudaDeviceProp \{(.*?)\};/s.exec(api)[1].replace(/\/\/.*/g, '');
    const fields = [...struct.matchAll(/(\w+)(?:\[\d+\])?[,;]/g)].map(([, name]) => name);
    const known = fields.filter((name) => !ONLY_IN_CUDA_12.includes(name));
    expect(known.length).toBeGreaterThan(25);
    const layouts = {
      uchar4: [4, 4],
      short2: [4, 4],
      short4: [8, 8],
      float2: [8, 8],
      float3: [12, 4],
      float4: [16, 16],
      double2: [16, 16],
    };
    expect(
      compile([
        ...known.map((name) => `static_assert(sizeof(cudaDeviceProp::${name}) > 0);`),
        ...Object.entries(layouts).map(
          ([type, [size, alignment]]) =>
            `static_assert(sizeof(${type}) == ${size} && alignof(${type}) == ${alignment});`,
        ),
      ]),
    ).toBe('');
  });

  it('know every other call and type of the runtime API as unsupported, and not as a typing mistake', () => {
    const calls = [...realHeader('cuda_runtime_api.h').matchAll(/CUDARTAPI (cuda\w+)\(/g)];
    const types = [
      ...realHeader('driver_types.h').matchAll(
        /^(?:struct|enum|union) +(?:__device_builtin__ +)?(cuda\w+)/gm,
      ),
    ];
    const ours = new Set(
      Object.values(CUDA_HEADERS)
        .join()
        .match(/\bcuda\w+/g),
    );
    const names = new Set([...calls, ...types].map(([, name]) => name));
    expect(names.size).toBeGreaterThan(300);
    expect([...names].filter((name) => !ours.has(name) && !lackedFeature(name))).toEqual([]);
    expect(['cudaMaloc', 'cudaMemcopy', 'cudaDeviceSynchronise'].filter(lackedFeature)).toEqual([]);
  });
});
