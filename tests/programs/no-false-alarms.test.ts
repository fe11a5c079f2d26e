// Right programs that look like wrong ones, and that cannot be in the corpus because a real GPU need not agree with them
// or must not run them.
import { expect, it } from 'vitest';
import { run } from './in-process';

/** The kernel gets 256 zeroed ints, and the program prints the first. */
const launching = (shape, kernel) => `#include <cstdio>
${kernel}
int main() {
  int *x, first;
  cudaMalloc(&x, 1024);
  cudaMemset(x, 0, 1024);
  kernel<<<${shape}>>>(x);
  cudaMemcpy(&first, x, 4, cudaMemcpyDeviceToHost);
  printf("%d", first);
  return cudaGetLastError();
}`;

const CASES = {
  'the last warp of an old reduction, which counts on running in step': [
    launching(
      '1, 64',
      `__global__ void kernel(int* x) {
        __shared__ int s[64];
        s[threadIdx.x] = threadIdx.x;
        __syncthreads();
        volatile int* v = s;
        if (threadIdx.x < 32) for (int half = 32; half > 0; half /= 2) v[threadIdx.x] += v[threadIdx.x + half];
        if (threadIdx.x == 0) *x = s[0];
      }`,
    ),
    '2016',
  ],
  'a plain read before an atomic in shared memory': [
    launching(
      '1, 64',
      `__global__ void kernel(int* x) {
        __shared__ int most;
        if (threadIdx.x == 0) most = 0;
        __syncthreads();
        if (threadIdx.x % 50 > most) atomicMax(&most, threadIdx.x % 50);
        __syncthreads();
        *x = most;
      }`,
    ),
    '49',
  ],
  'a lock round plain accesses': [
    launching(
      '8, 32',
      `__global__ void kernel(int* x) {
        while (atomicCAS(&x[1], 0, 1) != 0) {}
        x[0]++;
        __threadfence();
        atomicExch(&x[1], 0);
      }`,
    ),
    '256',
  ],
  'a barrier over a grid that fits': [
    launching(
      '40, 64',
      `__global__ void kernel(int* x) {
        if (threadIdx.x == 0) {
          x[2 + blockIdx.x] = 1;
          __threadfence();
          atomicAdd(&x[1], 1);
          while (atomicAdd(&x[1], 0) < gridDim.x) {}
        }
        __syncthreads();
        if (blockIdx.x == 0 && threadIdx.x < gridDim.x) atomicAdd(x, x[2 + threadIdx.x]);
      }`,
    ),
    '40',
  ],
  'a long, bounded loop over one volatile word': [
    launching(
      '1, 1',
      '__global__ void kernel(volatile int* x) { int n = 0; while (!x[1] && n < 200000) n++; x[0] = n; }',
    ),
    '200000',
  ],
  'threads that leave a loop of barriers one by one': [
    launching(
      '1, 64',
      `__global__ void kernel(int* x) {
        x[threadIdx.x] = 1;
        for (int half = 32; half > 0; half /= 2) {
          __syncthreads();
          if (threadIdx.x >= half) return;
          x[threadIdx.x] += x[threadIdx.x + half];
        }
      }`,
    ),
    '64',
  ],
  'a struct with padding that is never written': [
    `#include <cstdio>
    struct Pair { char tag; double value; };
    __global__ void fill(Pair* p) { p->tag = 1; p->value = 2; }
    __global__ void copy(Pair* p) { p[1] = p[0]; }
    int main() { Pair* p; cudaMalloc(&p, 32); fill<<<1, 1>>>(p); copy<<<1, 1>>>(p); printf("%d", cudaDeviceSynchronize()); }`,
    '0',
  ],
  'two kernels that take turns through flags': [
    `#include <cstdio>
    __global__ void play(volatile int* turn, int* ball, int side) {
      for (int round = 0; round < 100; round++) {
        while (*turn != side) {}
        ++*ball;
        __threadfence();
        *turn = 1 - side;
      }
    }
    int main() {
      int *x, ball;
      cudaStream_t streams[2];
      cudaMalloc(&x, 8);
      cudaMemset(x, 0, 8);
      for (int side = 0; side < 2; side++) { cudaStreamCreate(&streams[side]); play<<<1, 1, 0, streams[side]>>>(x, x + 1, side); }
      cudaMemcpy(&ball, x + 1, 4, cudaMemcpyDeviceToHost);
      printf("%d", ball);
    }`,
    '200',
  ],
  'a pageable buffer that is reused as soon as its copy returns': [
    `#include <cstdio>
    int main() {
      int *x, host[2];
      cudaStream_t stream;
      cudaStreamCreate(&stream);
      cudaMalloc(&x, 8);
      for (int i = 0; i < 2; i++) { host[0] = i + 5; cudaMemcpyAsync(x + i, host, 4, cudaMemcpyHostToDevice, stream); }
      cudaMemcpyAsync(host, x, 8, cudaMemcpyDeviceToHost, stream);
      cudaStreamSynchronize(stream);
      printf("%d%d", host[0], host[1]);
    }`,
    '56',
  ],
  'a memset of another GPU’s memory': [
    `#include <cstdio>
    int main() {
      int *x, host;
      cudaMalloc(&x, 4);
      cudaSetDevice(1);
      cudaMemset(x, 1, 4);
      cudaMemcpy(&host, x, 4, cudaMemcpyDeviceToHost);
      printf("%x", host);
    }`,
    '1010101',
  ],
};

it.each(Object.entries(CASES))('finds nothing in %s', { timeout: 120_000 }, async (_, [text, stdout]) => {
  expect(await run(text)).toMatchObject({ stdout, exitCode: 0, diagnostics: [] });
});
