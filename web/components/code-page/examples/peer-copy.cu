// Copy between two GPUs
//
// Without peer access the driver stages the copy through the host.
// With it, the bytes go direct. Compare two machines, and see the map.
// The arguments choose the GPUs, such as: 0 2
#include <stdio.h>
#include <stdlib.h>

const int N = 16 << 20, COPIES = 5;
const size_t BYTES = N * sizeof(int);
int from = 0, to = 1;
int *source, *target, *host;

int copy(const char* name) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);

  // The first copy pays for setting up, so it is not timed.
  cudaMemcpyPeer(target, to, source, from, BYTES);
  cudaMemset(target, 0, BYTES);

  cudaEventRecord(start);
  for (int i = 0; i < COPIES; i++)
    cudaMemcpyPeer(target, to, source, from, BYTES);
  cudaEventRecord(end);

  // A quick copy is worth nothing until its data has been checked.
  cudaMemcpy(host, target, BYTES, cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < N; i++) wrong += host[i] != 0x01010101;

  float ms;
  cudaEventElapsedTime(&ms, start, end);
  if (wrong) printf("%s: %d words arrived wrong\n", name, wrong);
  else printf("%s: %.1f GB/s\n", name, COPIES * BYTES / ms / 1e6);
  return wrong > 0;
}

int main(int argc, char** argv) {
  if (argc > 2) from = atoi(argv[1]), to = atoi(argv[2]);
  int count, canAccess;
  cudaGetDeviceCount(&count);
  if (from >= count || to >= count) {
    printf("There are too few GPUs. Choose slices, or another machine.\n");
    return 0;
  }

  cudaMallocHost(&host, BYTES);
  cudaSetDevice(from);
  cudaMalloc(&source, BYTES);
  cudaMemset(source, 1, BYTES);
  cudaSetDevice(to);
  cudaMalloc(&target, BYTES);
  if (copy("without peer access")) return 1;

  cudaDeviceCanAccessPeer(&canAccess, to, from);
  if (!canAccess) {
    printf("These two cannot be peers.\n");
    return 0;
  }
  cudaDeviceEnablePeerAccess(from, 0);
  return copy("with peer access");
}
