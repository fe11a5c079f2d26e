__global__ void fill(int* x) {
  x[threadIdx.x] = 1;  // error out-of-bounds: null pointer
}

int main() {
  fill<<<1, 32>>>(nullptr);
  return cudaDeviceSynchronize() != cudaErrorIllegalAddress;
}
