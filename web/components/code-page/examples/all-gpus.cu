// Share a sum among all the GPUs
//
// Each GPU uploads its part and adds it up. They work at once, but
// those behind one link share it. See which link carries the most.
#include <stdio.h>

const int N = 1 << 24, BLOCKS = 256, THREADS = 256, MOST = 16;

__global__ void sum(const int* values, int n, int* total) {
  __shared__ int partial[THREADS];
  const int t = threadIdx.x;
  int own = 0;
  for (int i = blockIdx.x * THREADS + t; i < n; i += BLOCKS * THREADS)
    own += values[i];
  partial[t] = own;
  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

int main() {
  int gpus, *host, *results, *part[MOST], *total[MOST];
  cudaGetDeviceCount(&gpus);
  cudaMallocHost(&host, N * sizeof(int));
  cudaMallocHost(&results, gpus * sizeof(int));
  for (int i = 0; i < N; i++) host[i] = 1;

  const int share = (N + gpus - 1) / gpus;
  for (int g = 0; g < gpus; g++) {
    cudaSetDevice(g);
    cudaMalloc(&part[g], share * sizeof(int));
    cudaMalloc(&total[g], sizeof(int));
  }

  // Give every GPU its work before waiting for any of them.
  for (int g = 0; g < gpus; g++) {
    const int n = min(share, N - g * share);
    cudaSetDevice(g);
    cudaMemsetAsync(total[g], 0, sizeof(int));
    cudaMemcpyAsync(part[g], host + g * share, n * sizeof(int),
                    cudaMemcpyHostToDevice);
    sum<<<BLOCKS, THREADS>>>(part[g], n, total[g]);
    cudaMemcpyAsync(results + g, total[g], sizeof(int),
                    cudaMemcpyDeviceToHost);
  }

  int answer = 0;
  for (int g = 0; g < gpus; g++) {
    cudaSetDevice(g);
    cudaDeviceSynchronize();
    answer += results[g];
  }
  printf("The sum from %d GPU(s) is %d, and should be %d.\n", gpus, answer, N);
  return answer != N;
}
