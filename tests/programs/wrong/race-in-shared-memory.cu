__global__ void reverse(int* x) {
  __shared__ int tile[64];
  tile[threadIdx.x] = x[threadIdx.x];  // error race: tile in shared memory
  x[threadIdx.x] = tile[63 - threadIdx.x];  // other
}

int main() {
  int* x;
  cudaMalloc(&x, 256);
  cudaMemset(x, 0, 256);
  reverse<<<1, 64>>>(x);
  cudaDeviceSynchronize();
}
