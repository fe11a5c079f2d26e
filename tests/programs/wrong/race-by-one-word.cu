__global__ void fill(int* x, int count) {
  if (threadIdx.x < count) x[threadIdx.x] = 1;
}

int main() {
  int* x;
  cudaStream_t a, b;
  cudaMalloc(&x, 64 * sizeof(int));
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  fill<<<1, 64, 0, a>>>(x, 33);  // other
  fill<<<1, 64, 0, b>>>(x + 32, 32);  // error race: x from byte 128
  cudaDeviceSynchronize();
}
