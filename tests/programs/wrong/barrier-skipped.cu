__global__ void half(int* x) {
  if (threadIdx.x < 16) {
    __syncthreads();  // error barrier-divergence: thread 16 skips it
  }
  x[threadIdx.x] = 1;  // other
}

int main() {
  int* x;
  cudaMalloc(&x, 256);
  half<<<1, 64>>>(x);
  cudaDeviceSynchronize();
}
