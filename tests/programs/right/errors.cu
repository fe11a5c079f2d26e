// Errors come back as CUDA returns them. Each is checked, so none draws a warning.
#include <cstdio>

__global__ void nothing() {}
__device__ int variable;

#define SHOW(call) show(#call, call)

void show(const char* call, cudaError_t error) {
  printf("%s: %d %s (%s)\n", call, error, cudaGetErrorName(error), cudaGetErrorString(error));
}

int main() {
  int count, onHost = 0, *device;
  float milliseconds;
  cudaEvent_t recorded, never, untimed;
  cudaDeviceProp properties;
  cudaGetDeviceCount(&count);
  cudaMalloc(&device, 64);
  cudaEventCreate(&recorded);
  cudaEventCreate(&never);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(recorded);
  cudaEventRecord(untimed);
  cudaDeviceSynchronize();

  SHOW(cudaSetDevice(count));
  SHOW(cudaPeekAtLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaGetDeviceProperties(&properties, -1));
  SHOW(cudaMalloc(&device, (size_t)-1));
  SHOW(cudaMalloc(&device, 1ULL << 44));
  SHOW(cudaFree(&onHost));
  SHOW(cudaHostUnregister(&onHost));
  SHOW(cudaMemcpyToSymbol(onHost, &onHost, sizeof onHost));
  SHOW(cudaEventElapsedTime(&milliseconds, recorded, never));
  SHOW(cudaEventElapsedTime(&milliseconds, recorded, untimed));
  SHOW(cudaEventQuery(never));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceEnablePeerAccess(count, 0));
  cudaGetLastError();

  nothing<<<1, 2048>>>();
  printf("too many threads: %d\n", cudaGetLastError() != cudaSuccess);
  nothing<<<0, 1>>>();
  printf("no blocks: %d\n", cudaGetLastError() != cudaSuccess);
  nothing<<<1, 1, 1 << 20>>>();
  SHOW(cudaGetLastError());

  int warp;
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0);
  printf("%d %d %d %zu\n", warp, properties.maxThreadsPerBlock, properties.maxGridSize[1], properties.sharedMemPerBlock);
  SHOW(cudaDeviceReset());
  SHOW(cudaMalloc(&device, 64));
}
