// Sends an array through the GPU in chunks, so that uploads, kernels and downloads overlap.
#include <cstdio>

__global__ void iterate(float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = values[i];
  for (int step = 0; step < 100; step++) x = x * 0.99f + 0.5f;
  values[i] = x;
}

int main() {
  const int chunks = 8, count = 1 << 20, bytes = count * sizeof(float);
  float *host, *device, milliseconds;
  cudaStream_t streams[chunks];
  cudaEvent_t start, end;
  cudaMallocHost(&host, chunks * bytes);
  cudaMalloc(&device, chunks * bytes);
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int i = 0; i < chunks * count; i++) host[i] = i % 100;

  // The first pass loads the kernel and wakes the link.
  for (int pass = 0; pass < 2; pass++) {
    cudaEventRecord(start);
    for (int chunk = 0; chunk < chunks; chunk++) {
      float *onHost = host + chunk * count, *onDevice = device + chunk * count;
      cudaMemcpyAsync(onDevice, onHost, bytes, cudaMemcpyHostToDevice, streams[chunk]);
      iterate<<<count / 256, 256, 0, streams[chunk]>>>(onDevice);
      cudaMemcpyAsync(onHost, onDevice, bytes, cudaMemcpyDeviceToHost, streams[chunk]);
    }
    cudaEventRecord(end);
    cudaEventSynchronize(end);
  }
  cudaEventElapsedTime(&milliseconds, start, end);
  printf("%f ms\n", milliseconds);
  return cudaGetLastError();
}
