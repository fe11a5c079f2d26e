__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  int *first, *second;
  cudaStream_t stream;
  cudaMalloc(&first, 256);
  fill<<<1, 64>>>(first);  // other
  cudaSetDevice(1);
  cudaMalloc(&second, 256);
  cudaStreamCreate(&stream);
  cudaMemcpyPeerAsync(second, 1, first, 0, 256, stream);  // error race: the kernel fill at line 7
  cudaDeviceSynchronize();
}
