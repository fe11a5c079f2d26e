// Add two vectors
//
// The data goes to the GPU, a million threads each add one pair,
// and the sums come back. Find each step on the timeline.
// Then try removing the "if" in the kernel.
#include <stdio.h>
#include <stdlib.h>

__global__ void add(const float* a, const float* b, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

int main() {
  const int n = 1000000;
  const size_t bytes = n * sizeof(float);
  float* host = (float*)malloc(bytes);
  for (int i = 0; i < n; i++) host[i] = i;

  float *a, *b, *sum;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&sum, bytes);
  cudaMemcpy(a, host, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, host, bytes, cudaMemcpyHostToDevice);

  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  add<<<blocks, threads>>>(a, b, sum, n);

  cudaMemcpy(host, sum, bytes, cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += host[i] != 2.0f * i;
  printf("%d sums, of which %d are wrong\n", n, wrong);

  cudaFree(a);
  cudaFree(b);
  cudaFree(sum);
  free(host);
  return wrong > 0;
}
