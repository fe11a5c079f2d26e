// Pageable or pinned
//
// The same upload, from ordinary memory and from pinned memory.
// Watch the CPU's lane: only one of the two lets it get on.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const size_t BYTES = 64 << 20;

void upload(const char* name, char* device, char* host) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);

  cudaEventRecord(start);
  cudaMemcpyAsync(device, host, BYTES, cudaMemcpyHostToDevice);
  cudaEventRecord(end);
  cudaEventSynchronize(end);

  float ms;
  cudaEventElapsedTime(&ms, start, end);
  printf("%-8s %6.2f ms, %5.1f GB/s\n", name, ms, BYTES / ms / 1e6);
}

int main() {
  char *device, *pinned;
  char* pageable = (char*)malloc(BYTES);
  cudaMalloc(&device, BYTES);
  cudaMallocHost(&pinned, BYTES);
  memset(pageable, 1, BYTES);
  memset(pinned, 1, BYTES);

  upload("pageable", device, pageable);
  upload("pinned", device, pinned);
}
