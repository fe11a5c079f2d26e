// Every way in which CUDA orders work. None of it is a race.
#include <cstdio>

__global__ void add(int* values, int count, int stride, int amount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i * stride] += amount;
}

const int N = 4096, BYTES = N * sizeof(int);
int *host, *device;

void addToAll(int amount, cudaStream_t stream) { add<<<N / 256, 256, 0, stream>>>(device, N, 1, amount); }

void report(const char* what) {
  cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost);
  printf("%s: %d %d %d\n", what, host[0], host[1], host[N - 1]);
}

int main() {
  cudaStream_t blocking[2], apart[2];
  cudaEvent_t start, end, ready;
  cudaMallocHost(&host, BYTES);
  cudaMalloc(&device, BYTES);
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
  for (int i = 0; i < 2; i++) {
    cudaStreamCreate(&blocking[i]);
    cudaStreamCreateWithFlags(&apart[i], cudaStreamNonBlocking);
  }

  cudaEventRecord(start);
  for (int half = 0; half < 2; half++) {
    const int first = half * N / 2;
    for (int i = first; i < first + N / 2; i++) host[i] = i;
    cudaMemcpyAsync(device + first, host + first, BYTES / 2, cudaMemcpyHostToDevice, blocking[half]);
    add<<<N / 512, 256, 0, blocking[half]>>>(device + first, N / 2, 1, 1 + half);
  }
  report("two halves");

  for (int odd = 0; odd < 2; odd++) add<<<N / 512, 256, 0, blocking[odd]>>>(device + odd, N / 2, 2, 10 + odd);
  report("even and odd");

  addToAll(1, blocking[0]);
  addToAll(1, 0);
  addToAll(1, blocking[1]);
  addToAll(1, cudaStreamLegacy);
  addToAll(1, cudaStreamPerThread);
  report("through the default stream");

  for (int turn = 0; turn < 4; turn++) {
    cudaStreamWaitEvent(apart[turn % 2], ready);
    addToAll(100, apart[turn % 2]);
    cudaEventRecord(ready, apart[turn % 2]);
  }
  cudaEventSynchronize(ready);
  report("by events");

  addToAll(1000, apart[0]);
  while (cudaStreamQuery(apart[0]) == cudaErrorNotReady) {
  }
  addToAll(1000, apart[1]);
  cudaEventRecord(ready, apart[1]);
  while (cudaEventQuery(ready) != cudaSuccess) {
  }
  report("by asking");

  for (int turn = 0; turn < 3; turn++) {
    cudaStream_t brief;
    cudaStreamCreate(&brief);
    addToAll(1, brief);
    cudaStreamDestroy(brief);
    cudaDeviceSynchronize();
  }
  report("in streams that are gone");

  float milliseconds = 0;
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  cudaEventElapsedTime(&milliseconds, start, end);
  printf("time has passed: %d\n", milliseconds > 0);
  return cudaGetLastError();
}
