__constant__ int table[4];  // other
__device__ int out[8];

__global__ void look() {
  out[threadIdx.x] = table[threadIdx.x];  // error out-of-bounds: index 4 of table
}

int main() {
  look<<<1, 8>>>();
  cudaDeviceSynchronize();
}
