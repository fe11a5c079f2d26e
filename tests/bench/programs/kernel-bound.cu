// Prices options by the Black-Scholes formula, each at many volatilities. Nearly all of its time is arithmetic.
// No constant of the simulator is fitted to it.
#include <cstdio>

const int OPTIONS = 1 << 18, SCENARIOS = 64;

__device__ float cumulative(float x) {
  const float k = 1 / (1 + 0.2316419f * fabsf(x));
  const float series = k * (0.3193815f + k * (-0.3565638f + k * (1.781478f + k * (-1.821256f + k * 1.330274f))));
  const float tail = 0.3989423f * expf(-0.5f * x * x) * series;
  return x > 0 ? 1 - tail : tail;
}

__global__ void price(const float* spots, float* prices, float strike, float rate, float years) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float spot = spots[i], drift = logf(spot / strike) + rate * years, discounted = strike * expf(-rate * years);
  float total = 0;
  for (int scenario = 0; scenario < SCENARIOS; scenario++) {
    const float spread = sqrtf((0.01f + 0.002f * scenario) * years);
    const float d = drift / spread + 0.5f * spread;
    total += spot * cumulative(d) - discounted * cumulative(d - spread);
  }
  prices[i] = total / SCENARIOS;
}

int main() {
  static float host[OPTIONS];
  for (int i = 0; i < OPTIONS; i++) host[i] = 80 + i % 41;
  float *spots, *prices, milliseconds;
  cudaEvent_t start, end;
  cudaMalloc(&spots, sizeof host);
  cudaMalloc(&prices, sizeof host);
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaMemcpy(spots, host, sizeof host, cudaMemcpyHostToDevice);

  // The first launch loads the kernel.
  price<<<OPTIONS / 256, 256>>>(spots, prices, 100, 0.02f, 2);
  cudaEventRecord(start);
  for (int pass = 0; pass < 6; pass++) price<<<OPTIONS / 256, 256>>>(spots, prices, 100, 0.02f, 2);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  cudaEventElapsedTime(&milliseconds, start, end);
  printf("%f ms\n", milliseconds);
  return cudaGetLastError();
}
