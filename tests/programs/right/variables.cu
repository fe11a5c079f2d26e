// __constant__ and __device__ variables, and constants that kernels use.
#include <cstdio>

__constant__ float weights[3];
__constant__ int primes[] = {2, 3, 5, 7};
__device__ int calls = 100;
__device__ float results[8];
static __device__ double zeroed;
const float BIAS = 0.25f;

namespace settings {
__constant__ short step = 3;
}

__global__ void apply() {
  const int table[] = {10, 20, 30, 40, 50, 60, 70, 80};
  const int i = threadIdx.x;
  results[i] = weights[i % 3] * primes[i % 4] + table[i] * settings::step + BIAS + zeroed + "abcdefgh"[i];
  atomicAdd(&calls, 1);
}

__global__ void clear(float* values) { values[threadIdx.x] = 0; }

int main() {
  const float first[] = {1, 2}, last = 4;
  cudaMemcpyToSymbol(weights, first, sizeof first);
  cudaMemcpyToSymbol(weights, &last, sizeof last, sizeof first);
  apply<<<1, 8>>>();

  float* address;
  size_t bytes;
  cudaGetSymbolAddress((void**)&address, results);
  cudaGetSymbolSize(&bytes, results);
  clear<<<1, 2>>>(address + 6);

  float host[8];
  int count;
  cudaMemcpyFromSymbol(host, results, bytes);
  cudaMemcpyFromSymbolAsync(&count, calls, sizeof count, 0, cudaMemcpyDeviceToHost, 0);
  cudaDeviceSynchronize();
  for (float value : host) printf("%g ", value);
  printf("in %zu bytes, after %d calls\n", bytes, count);
  return cudaGetLastError();
}
