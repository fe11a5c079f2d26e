// Static and dynamic shared memory, with barriers in loops, in functions and after an early return.
#include <cstdio>
#include <cstdlib>

#define TILE 16
const int N = 48;

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__device__ float blockSum(float* values) {
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) values[threadIdx.x] += values[threadIdx.x + half];
  }
  __syncthreads();
  return values[0];
}

__global__ void total(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  float own[4] = {};
  for (int i = threadIdx.x; i < n; i += blockDim.x) own[i % 4] += in[i];
  partial[threadIdx.x] = own[0] + own[1] + own[2] + own[3];
  const float sum = blockSum(partial);
  if (threadIdx.x == 0) *out = sum;
}

__global__ void reverse(char* text, int length) {
  __shared__ char letters[64];
  __shared__ int sameInAll;
  if (threadIdx.x >= length) return;
  sameInAll = length - 1;
  letters[threadIdx.x] = text[threadIdx.x];
  __syncthreads();
  text[threadIdx.x] = letters[sameInAll - threadIdx.x];
}

__global__ void histogram(const float* in, int n, unsigned* bins) {
  __shared__ unsigned own[4];
  if (threadIdx.x < 4) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[int(in[i])], 1);
  __syncthreads();
  if (threadIdx.x < 4) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void large(float* out, int count) {
  extern __shared__ float partial[];
  for (int i = threadIdx.x; i < count; i += blockDim.x) partial[i] = i;
  __syncthreads();
  if (threadIdx.x == 0) *out = partial[count - 1];
}

int main() {
  static float host[N * N];
  for (float& value : host) value = rand() % 4;
  float *a, *c, *sum, result;
  cudaMalloc(&a, sizeof host);
  cudaMalloc(&c, sizeof host);
  cudaMalloc(&sum, sizeof(float));
  cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
  multiply<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(a, a, c, N);
  total<<<1, 128, 128 * sizeof(float)>>>(c, sum, N * N);
  cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
  printf("product: %.0f\n", result);

  char words[] = "how GPUs talk", *text;
  cudaMalloc(&text, sizeof words);
  cudaMemcpy(text, words, sizeof words, cudaMemcpyHostToDevice);
  reverse<<<1, 64>>>(text, sizeof words - 1);
  cudaMemcpy(words, text, sizeof words, cudaMemcpyDeviceToHost);
  puts(words);

  unsigned counts[4], *bins;
  cudaMalloc(&bins, sizeof counts);
  cudaMemset(bins, 0, sizeof counts);
  histogram<<<3, 96>>>(a, N * N, bins);
  cudaMemcpy(counts, bins, sizeof counts, cudaMemcpyDeviceToHost);
  printf("bins: %u %u %u %u\n", counts[0], counts[1], counts[2], counts[3]);

  const int bytes = 60 * 1024;
  cudaFuncSetAttribute(large, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  large<<<1, 256, bytes>>>(sum, bytes / 4);
  cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
  printf("last of many: %.0f\n", result);
  return cudaGetLastError();
}
