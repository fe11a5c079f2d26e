// Shuffles, votes, and the barriers that count.
#include <cstdio>

const unsigned ALL = 0xffffffff;
const int THREADS = 80, ROWS = 11;

__global__ void exchange(long long* out) {
  __shared__ int passed[THREADS];
  const int thread = threadIdx.x, lane = thread % warpSize;
  const unsigned present = __ballot_sync(thread < 64 ? ALL : 0xffff, true);
  long long* row = out + thread;

  int sum = thread;
  for (int step = 8; step > 0; step /= 2) sum += __shfl_xor_sync(present, sum, step);
  row[0 * THREADS] = sum;
  row[1 * THREADS] = __shfl_sync(present, thread * 3, 5, 8);
  row[2 * THREADS] = __shfl_up_sync(present, thread + 0.5, 3, 16) * 2;
  row[3 * THREADS] = __shfl_down_sync(present, (1ll << 40) + thread, 2, 16) >> 20;
  row[4 * THREADS] = __any_sync(present, thread == 40) + 2 * __all_sync(present, thread < 70);
  const unsigned odd = __ballot_sync(present, lane % 2);
  row[5 * THREADS] = odd;
  row[6 * THREADS] = lane % 2 ? __shfl_sync(odd, thread, 1) : __popc(odd);

  passed[thread] = thread;
  __syncwarp(present);
  row[7 * THREADS] = passed[thread ^ 1];
  row[8 * THREADS] = __syncthreads_count(thread % 3 == 0);
  row[9 * THREADS] = __syncthreads_and(thread < 79) + 2 * __syncthreads_or(thread == 79);
  row[10 * THREADS] = (__activemask() >> lane) & 1;
}

int main() {
  long long host[ROWS * THREADS], *out;
  cudaMalloc(&out, sizeof host);
  exchange<<<1, THREADS>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (int row = 0; row < ROWS; row++) {
    long long weighted = 0;
    for (int thread = 0; thread < THREADS; thread++) weighted += host[row * THREADS + thread] * (thread + 1);
    printf("%d: %lld\n", row, weighted);
  }
  return cudaGetLastError();
}
