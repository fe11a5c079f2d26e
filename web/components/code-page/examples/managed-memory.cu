// Managed memory
//
// One pointer serves the host and the GPU, and its pages move to
// whoever touches them. Give the argument "prefetch" to move them
// ahead of time, and compare the timelines.
#include <stdio.h>

__global__ void twice(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}

int main(int argc, char** argv) {
  const int n = 1 << 22;
  const size_t bytes = n * sizeof(float);
  const bool prefetch = argc > 1;

  float* x;
  if (cudaMallocManaged(&x, bytes) != cudaSuccess) {
    printf("This GPU has no managed memory.\n");
    return 0;
  }
  for (int i = 0; i < n; i++) x[i] = 1;

  const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
  const cudaMemLocation cpu = {cudaMemLocationTypeHost, 0};
  if (prefetch) cudaMemPrefetchAsync(x, bytes, gpu, 0);
  twice<<<(n + 255) / 256, 256>>>(x, n);
  if (prefetch) cudaMemPrefetchAsync(x, bytes, cpu, 0);
  cudaDeviceSynchronize();

  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  printf("The sum is %.0f, and should be %d.\n", sum, 2 * n);
  cudaFree(x);
}
