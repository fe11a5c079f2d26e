__global__ void twice(float* x) {
  x[threadIdx.x] *= 2;  // warning uninitialised: Thread 16 of block 0 reads index 16
}

int main() {
  float host[64] = {}, *x;
  cudaMalloc(&x, sizeof host);  // other
  cudaMemcpy(x, host, 64, cudaMemcpyHostToDevice);
  twice<<<1, 64>>>(x);
  cudaDeviceSynchronize();
}
