// Recursion, virtual functions, lambdas and pointers to functions, all within kernels.
#include <cstdio>

typedef unsigned long long Count;
using Operation = int (*)(int);

struct Shape {
  __device__ virtual int area() const = 0;
};
struct Box : Shape {
  int side;
  __device__ explicit Box(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};
struct Line : Shape {
  __device__ int area() const override { return 0; }
};

__device__ Count fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int negated(int x) { return -x; }
__device__ __noinline__ int doubled(int x) { return 2 * x; }

template <class T>
__device__ __forceinline__ void exchange(T& a, T& b) {
  const T kept = a;
  a = b;
  b = kept;
}

template <int SIZE>
__global__ void __launch_bounds__(32) work(int* out) {
  const int i = threadIdx.x;
  const Box box(i);
  const Line line;
  const Shape& shape = i % 2 ? static_cast<const Shape&>(box) : line;
  const Operation operation = i % 3 ? negated : doubled;
  int own[SIZE];
  for (int k = 0; k < SIZE; k++) own[k] = (i * 7 + k * 5) % 11;
  const auto order = [&](int a, int b) {
    if (own[a] > own[b]) exchange(own[a], own[b]);
  };
  for (int pass = 0; pass < SIZE; pass++) {
    for (int k = 1; k < SIZE; k++) order(k - 1, k);
    __syncthreads();
  }
  switch (i % 4) {
    case 0: out[i] = fibonacci(i); break;
    case 1: out[i] = shape.area(); break;
    case 2: out[i] = operation(i); break;
    default: out[i] = own[0] * 100 + own[SIZE - 1];
  }
}

int main() {
  int host[12], *out;
  cudaMalloc(&out, sizeof host);
  work<5><<<1, 12>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (int value : host) printf("%d\n", value);
  return cudaGetLastError();
}
