// Every atomic, a loop round atomicCAS, a queue of work, and the last block to finish adding up for the rest.
#include <cstdio>

struct Totals {
  int add, sub, least, most, exclusive;
  unsigned cleared, set, up, down, next, finished;
  unsigned long long wide;
  float halves, largest;
  double quarters;
  int work, blocks;
};

__device__ void atomicLargest(float* address, float value) {
  int* word = (int*)address;
  int old = __float_as_int(0), assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (old != assumed);
}

__global__ void update(Totals* totals, int* partial) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&totals->add, i);
  atomicSub(&totals->sub, 2);
  atomicMin(&totals->least, 5 - i);
  atomicMax(&totals->most, i);
  atomicXor(&totals->exclusive, i * 7);
  atomicAnd(&totals->cleared, ~(1u << i % 20));
  atomicOr(&totals->set, 1u << i % 9);
  atomicInc(&totals->up, 99);
  atomicDec(&totals->down, 99);
  atomicAdd(&totals->wide, 1ull << 33);
  atomicAdd(&totals->halves, 0.5f);
  atomicAdd(&totals->quarters, 0.25);
  atomicLargest(&totals->largest, i % 77);
  for (unsigned item; (item = atomicAdd(&totals->next, 1)) < 1000;) atomicAdd(&totals->work, item);

  if (threadIdx.x > 0) return;
  partial[blockIdx.x] = blockIdx.x + 1;
  __threadfence();
  if (atomicAdd(&totals->finished, 1) < gridDim.x - 1) return;
  int sum = 0;
  for (int block = 0; block < gridDim.x; block++) sum += ((volatile int*)partial)[block];
  atomicExch(&totals->blocks, sum);
}

int main() {
  Totals t = {}, *totals;
  int* partial;
  t.cleared = ~0u;
  cudaMalloc(&totals, sizeof t);
  cudaMalloc(&partial, 6 * sizeof(int));
  cudaMemcpy(totals, &t, sizeof t, cudaMemcpyHostToDevice);
  update<<<6, 70>>>(totals, partial);
  cudaMemcpy(&t, totals, sizeof t, cudaMemcpyDeviceToHost);
  printf("%d %d %d %d %d\n", t.add, t.sub, t.least, t.most, t.exclusive);
  printf("%x %x %u %u %llu\n", t.cleared, t.set, t.up, t.down, t.wide);
  printf("%g %g %g %d %d\n", t.halves, t.largest, t.quarters, t.work, t.blocks);
  return cudaGetLastError();
}
