// Managed memory, with prefetches and advice. It is never run on a real GPU.
#include <cstdio>

__global__ void scale(float* values, const float* factor, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) values[i] *= *factor;
}

int main() {
  const int count = 1 << 20, half = count / 2;
  float *values, *factor;
  cudaMallocManaged(&values, count * sizeof(float));
  cudaMallocManaged(&factor, sizeof(float));
  for (int i = 0; i < count; i++) values[i] = 1;
  *factor = 3;
  cudaMemAdvise(factor, sizeof(float), cudaMemAdviseSetReadMostly, 0);
  cudaMemPrefetchAsync(values, half * sizeof(float), 0);
  scale<<<64, 256>>>(values, factor, half);
  values[count - 1] = *factor;
  cudaSetDevice(1);
  scale<<<64, 256>>>(values + half, factor, half);
  cudaMemPrefetchAsync(values + half, half * sizeof(float), cudaMemLocation{cudaMemLocationTypeHost}, 0);
  cudaDeviceSynchronize();
  cudaSetDevice(0);
  cudaDeviceSynchronize();
  cudaMemAdvise(factor, sizeof(float), cudaMemAdviseUnsetReadMostly, 0);
  cudaMemset(factor, 0, sizeof(float));
  printf("%g %g %g %g\n", values[0], values[half], values[count - 1], *factor);
  cudaFree(values);
  return cudaGetLastError();
}
