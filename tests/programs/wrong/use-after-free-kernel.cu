__global__ void fill(int* x) {
  x[threadIdx.x] = 1;  // error use-after-free: Thread 0 of block 0 writes index 0 of x (128 B of device memory, allocated at line 7)
}

int main() {
  int *x, *y;
  cudaMalloc(&x, 128);
  cudaFree(x);  // other
  cudaMalloc(&y, 128);
  fill<<<1, 32>>>(x);
  return cudaDeviceSynchronize() == cudaSuccess;
}
