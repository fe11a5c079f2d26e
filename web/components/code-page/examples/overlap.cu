// Overlap copies with kernels
//
// An array goes up, is worked on, and comes back, a chunk at a time.
// Each chunk has its own stream, so that the three steps can overlap.
// Give the number of streams as an argument: try 1, 2 and 8.
#include <stdio.h>
#include <stdlib.h>

__global__ void iterate(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = x[i];
  for (int step = 0; step < 8; step++) value = sqrtf(value + 2);
  x[i] = value;
}

int main(int argc, char** argv) {
  const int n = 1 << 22;
  const int count = argc > 1 ? atoi(argv[1]) : 4;
  if (count < 1 || count > 32) {
    fprintf(stderr, "Use from 1 to 32 streams.\n");
    return 1;
  }

  float *host, *device;
  cudaMallocHost(&host, n * sizeof(float));
  cudaMalloc(&device, n * sizeof(float));
  for (int i = 0; i < n; i++) host[i] = i % 100;

  cudaStream_t streams[32];
  cudaEvent_t start, end;
  for (int s = 0; s < count; s++) cudaStreamCreate(&streams[s]);
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  iterate<<<1, 1>>>(device, 0);  // A first launch loads the kernel.

  cudaEventRecord(start);
  for (int s = 0; s < count; s++) {
    const int first = n / count * s;
    const int size = s == count - 1 ? n - first : n / count;
    const size_t bytes = size * sizeof(float);
    float *h = host + first, *d = device + first;
    cudaMemcpyAsync(d, h, bytes, cudaMemcpyHostToDevice, streams[s]);
    iterate<<<(size + 255) / 256, 256, 0, streams[s]>>>(d, size);
    cudaMemcpyAsync(h, d, bytes, cudaMemcpyDeviceToHost, streams[s]);
  }
  cudaEventRecord(end);
  cudaEventSynchronize(end);

  float ms;
  cudaEventElapsedTime(&ms, start, end);
  printf("With %d streams it took %.2f ms.\n", count, ms);
}
