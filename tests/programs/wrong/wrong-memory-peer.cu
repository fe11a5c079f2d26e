__global__ void fill(int* x) {
  x[threadIdx.x] = 1;  // error wrong-memory: cudaDeviceEnablePeerAccess(0, 0)
}

int main() {
  int* x;
  cudaMalloc(&x, 128);  // other
  cudaDeviceEnablePeerAccess(1, 0);
  cudaSetDevice(1);
  fill<<<1, 32>>>(x);
  return cudaDeviceSynchronize() == cudaSuccess;
}
