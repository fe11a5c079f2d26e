__global__ void fill(float* x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 1;  // error out-of-bounds: Thread 232 of block 3 writes index 1000 of d_x
}

int main() {
  float* d_x;
  cudaMalloc((void**)&d_x, 1000 * sizeof(float));  // other
  fill<<<4, 256>>>(d_x);
  cudaDeviceSynchronize();
}
