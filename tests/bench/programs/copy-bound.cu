// Adds two vectors that come from the host, and brings back the sum. Nearly all of its time is copies.
#include <cstdio>

__global__ void add(const float* a, const float* b, float* sum) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  sum[i] = a[i] + b[i];
}

int main() {
  const int count = 1 << 22, bytes = count * sizeof(float);
  float *host, *a, *b, *sum, milliseconds;
  cudaEvent_t start, end;
  cudaMallocHost(&host, 3 * bytes);
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&sum, bytes);
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  for (int i = 0; i < 2 * count; i++) host[i] = i % 100;

  // The first pass loads the kernel and wakes the link.
  for (int pass = 0; pass < 3; pass++) {
    cudaEventRecord(start);
    cudaMemcpy(a, host, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(b, host + count, bytes, cudaMemcpyHostToDevice);
    add<<<count / 256, 256>>>(a, b, sum);
    cudaMemcpy(host + 2 * count, sum, bytes, cudaMemcpyDeviceToHost);
    cudaEventRecord(end);
    cudaEventSynchronize(end);
  }
  cudaEventElapsedTime(&milliseconds, start, end);
  printf("%f ms\n", milliseconds);
  return host[2 * count + 1] != host[1] + host[count + 1];
}
