// What kernels print appears when the host waits, and so after what the host has printed meanwhile.
#include <assert.h>
#include <stdio.h>

__global__ void greet(size_t count, long change) {
  __shared__ char name[4];
  assert(count > 0);
  if (threadIdx.x != 2) return;
  memcpy(name, "GPU", 4);
  printf("thread %d of %u: %s %5.2f %lu %ld %llx %c%%\n", threadIdx.x, blockDim.x, "text", 1.5f, count, change, 1ull << 40, name[1]);
}

int main() {
  printf("before\n");
  greet<<<1, 4>>>(7, -7);
  printf("meanwhile\n");
  cudaDeviceSynchronize();
  printf("after %zu %lu %ld\n", sizeof(int), (unsigned long)3, -3l);
  fprintf(stderr, "to stderr\n");
}
