__global__ void fill() {
  extern __shared__ int tile[];
  tile[threadIdx.x] = 1;  // error out-of-bounds: third value
}

int main() {
  fill<<<1, 64, 64>>>();
  cudaDeviceSynchronize();
}
