// Finds the pull on each of many bodies from all the others. Nearly all of its time is arithmetic.
#include <cstdio>

const int BODIES = 1 << 17, SOURCES = 512;

__global__ void pull(const float2* places, float2* forces) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 own = places[i];
  float x = 0, y = 0;
  for (int source = 0; source < SOURCES; source++) {
    const float2 other = places[source];
    const float dx = other.x - own.x, dy = other.y - own.y;
    const float inverse = rsqrtf(dx * dx + dy * dy + 0.01f);
    const float strength = inverse * inverse * inverse;
    x += dx * strength;
    y += dy * strength;
  }
  forces[i] = make_float2(x, y);
}

int main() {
  static float2 host[BODIES];
  for (int i = 0; i < BODIES; i++) host[i] = make_float2(i % 317, i % 211);
  float2 *places, *forces;
  float milliseconds;
  cudaEvent_t start, end;
  cudaMalloc(&places, sizeof host);
  cudaMalloc(&forces, sizeof host);
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaMemcpy(places, host, sizeof host, cudaMemcpyHostToDevice);

  // The first launch loads the kernel.
  pull<<<BODIES / 256, 256>>>(places, forces);
  cudaEventRecord(start);
  for (int pass = 0; pass < 3; pass++) pull<<<BODIES / 256, 256>>>(places, forces);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  cudaEventElapsedTime(&milliseconds, start, end);
  printf("%f ms\n", milliseconds);
  return cudaGetLastError();
}
