__global__ void twice(float* x) { x[threadIdx.x] *= 2; }

int main() {
  float *host, *device;
  cudaStream_t copies, kernels;
  cudaMallocHost(&host, 256);
  cudaMalloc(&device, 256);
  cudaStreamCreate(&copies);
  cudaStreamCreate(&kernels);
  cudaMemcpyAsync(device, host, 256, cudaMemcpyHostToDevice, copies);  // other
  twice<<<1, 64, 0, kernels>>>(device);  // error race: stream 2 of GPU 0 reads device
  cudaDeviceSynchronize();
}
