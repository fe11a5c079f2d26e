#include <cstdio>

__global__ void fill(int* x) {
  x[threadIdx.x] = 1;  // error wrong-memory: pageable
}

int main() {
  int* h_x = new int[1024];  // other
  int* later;
  fill<<<1, 32>>>(h_x);
  // The error is sticky.
  const cudaError_t first = cudaGetLastError(), second = cudaDeviceSynchronize();
  cudaGetLastError();
  return !(first == cudaSuccess && second == cudaErrorIllegalAddress && cudaMalloc(&later, 4) == second);
}
