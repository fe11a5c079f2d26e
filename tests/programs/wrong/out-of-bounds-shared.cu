__global__ void fill() {
  __shared__ int tile[32];  // other
  tile[threadIdx.x] = 1;  // error out-of-bounds: index 32 of tile
}

int main() {
  fill<<<1, 64>>>();
  cudaDeviceSynchronize();
}
