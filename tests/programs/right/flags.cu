// A kernel waits for a flag from the host, and another for a flag from a later block. Each gives up after a second.
#include <cstdio>

__device__ bool await(volatile int* flag) {
  const long long start = clock64();
  while (*flag == 0) {
    if (clock64() - start > 2000000000) return false;
  }
  return true;
}

__global__ void answer(volatile int* flags, int* message) {
  if (await(&flags[0])) *message *= 2;
  __threadfence_system();
  flags[1] = 1;
}

__global__ void relay(int* flag, int* value) {
  if (blockIdx.x == 1) {
    value[0] = 5;
    __threadfence();
    atomicExch(flag, 1);
  } else {
    value[1] = await(flag) ? ((volatile int*)value)[0] + 1 : -1;
  }
}

int main() {
  int *shared, *device, values[2];
  cudaMallocHost(&shared, 3 * sizeof(int));
  cudaMalloc(&device, 3 * sizeof(int));
  cudaMemset(device, 0, 3 * sizeof(int));
  volatile int* flags = shared;
  flags[0] = flags[1] = 0;

  answer<<<1, 1>>>(flags, shared + 2);
  shared[2] = 21;
  __sync_synchronize();
  flags[0] = 1;
  while (flags[1] == 0) {
  }
  __sync_synchronize();
  printf("%d\n", shared[2]);

  relay<<<2, 1>>>(device, device + 1);
  cudaMemcpy(values, device + 1, sizeof values, cudaMemcpyDeviceToHost);
  printf("%d\n", values[1]);
  return cudaGetLastError();
}
