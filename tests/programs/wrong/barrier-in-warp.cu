__global__ void some(int* x) {
  int value = threadIdx.x;
  if (threadIdx.x < 16) value = __shfl_down_sync(0xffffffff, value, 1);  // error barrier-divergence: its mask
  __syncthreads();  // other
  x[threadIdx.x] = value;
}

int main() {
  int* x;
  cudaMalloc(&x, 128);
  some<<<1, 32>>>(x);
  cudaDeviceSynchronize();
}
