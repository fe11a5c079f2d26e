// Find the missing event
//
// One stream fills a buffer, and another sums it. The answer may well
// come out right, and the program is still wrong. Run it, read what
// the lab finds, and mend it with the event that is already made.
#include <stdio.h>

const int N = 1 << 20;

__global__ void fill(int* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void sum(const int* values, int* total) {
  atomicAdd(total, values[blockIdx.x * blockDim.x + threadIdx.x]);
}

int main() {
  int *values, *total, answer;
  cudaMalloc(&values, N * sizeof(int));
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));

  cudaStream_t producer, consumer;
  cudaEvent_t filled;
  cudaStreamCreate(&producer);
  cudaStreamCreate(&consumer);
  cudaEventCreate(&filled);

  fill<<<N / 256, 256, 0, producer>>>(values);
  sum<<<N / 256, 256, 0, consumer>>>(values, total);

  cudaMemcpy(&answer, total, sizeof(int), cudaMemcpyDeviceToHost);
  printf("The sum is %d, and should be %d.\n", answer, N);
}
