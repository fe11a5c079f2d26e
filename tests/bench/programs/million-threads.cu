// A first program: the sum of two vectors, with a thread for each of a million elements.
#include <cstdio>
#include <cstdlib>

__global__ void add(const float* a, const float* b, float* sum, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sum[i] = a[i] + b[i];
}

int main() {
  const int count = 1 << 20, bytes = count * sizeof(float);
  float* host = (float*)malloc(bytes);
  float *a, *b, *sum;
  for (int i = 0; i < count; i++) host[i] = i % 100;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&sum, bytes);
  cudaMemcpy(a, host, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, host, bytes, cudaMemcpyHostToDevice);
  add<<<count / 256, 256>>>(a, b, sum, count);
  cudaMemcpy(host, sum, bytes, cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int i = 0; i < count; i++) wrong += host[i] != 2 * (i % 100);
  printf("%d wrong\n", wrong);
  return wrong > 0;
}
