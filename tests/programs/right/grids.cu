// Three-dimensional grids, templates, overloads, namespaces, and every kind of argument.
#include <cstdint>
#include <cstdio>

constexpr int WIDTH = 13, HEIGHT = 7, DEPTH = 5;
enum class Rounding { Down, Up };

struct Affine {
  float scale;
  double offset;
  char tag;
  __host__ __device__ double operator()(int x) const { return scale * x + offset; }
  void describe() const { printf("x * %g + %g\n", scale, offset); }
};

struct Square {
  __device__ int operator()(int x) const { return x * x; }
};

struct Wrapped {
  int value;
};

namespace grid {
__device__ int cellOf(uint3 block, dim3 size, uint3 thread) {
  const int x = block.x * size.x + thread.x, y = block.y * size.y + thread.y, z = block.z * size.z + thread.z;
  return x < WIDTH && y < HEIGHT && z < DEPTH ? (z * HEIGHT + y) * WIDTH + x : -1;
}

template <class T, class F>
__global__ void fill(T* out, F function) {
  const int cell = cellOf(blockIdx, blockDim, threadIdx);
  if (cell >= 0) out[cell] = function(cell);
}
}  // namespace grid

namespace {
__global__ void store(long long* out, long a, size_t b, bool c, short d, uint64_t e, Rounding f, Wrapped g) {
  out[0] = a + (long long)b + c + d + e + (f == Rounding::Up) + g.value;
}
}  // namespace

static __global__ void twice(int* x) { *x *= 2; }
static __global__ void twice(double* x) { *x *= 2; }
extern "C" __global__ void nothing() {}

template <class T>
double sumOf(const T* device, int count) {
  T host[WIDTH * HEIGHT * DEPTH];
  cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < count; i++) sum += host[i];
  return sum;
}

int main() {
  const int cells = WIDTH * HEIGHT * DEPTH;
  const dim3 block(4, 4, 2), blocks(4, 2, 3);
  int* squares;
  double* line;
  long long* one;
  cudaMalloc(&squares, cells * sizeof(int));
  cudaMalloc(&line, cells * sizeof(double));
  cudaMalloc(&one, sizeof(long long));

  const Affine affine{0.5f, 3, 'a'};
  affine.describe();
  grid::fill<<<blocks, block>>>(squares, Square());
  grid::fill<<<blocks, block>>>(line, affine);
  twice<<<1, 1>>>(squares + 3);
  twice<<<1, 1>>>(line + 3);
  nothing<<<1, 1>>>();
  printf("%.1f %.1f\n", sumOf(squares, cells), sumOf(line, cells));

  store<<<1, 1>>>(one, -5, 3000000000u, true, -2, 1ull << 40, Rounding::Up, {7});
  printf("%.0f\n", sumOf(one, 1));

  int* third = squares + 3;
  void* arguments[] = {&third};
  cudaLaunchKernel((void*)static_cast<void (*)(int*)>(twice), 1, 1, arguments, 0, 0);
  printf("%.0f\n", sumOf(third, 1));
  return cudaGetLastError();
}
