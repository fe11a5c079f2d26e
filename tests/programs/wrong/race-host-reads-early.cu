#include <cstdio>

int main() {
  int *host, *device;
  cudaMallocHost(&host, 1 << 16);
  cudaMalloc(&device, 1 << 16);
  host[5000] = 1;
  cudaMemset(device, 0, 1 << 16);
  cudaMemcpyAsync(host, device, 1 << 16, cudaMemcpyDeviceToHost);  // other
  printf("%d\n", host[5000]);  // error race: The host reads host from byte 20000
}
