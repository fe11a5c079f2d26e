#include <cstdio>

__global__ void shout() {
  printf("thread %d\n", threadIdx.x);  // error too-much-work: prints more
}

int main() {
  shout<<<4096, 256>>>();
  cudaDeviceSynchronize();
}
