__device__ int deeper(int n) {
  return deeper(n + 1) + 1;  // error too-much-work: stack
}
__global__ void start(int* x) { *x = deeper(0); }

int main() {
  int* x;
  cudaMalloc(&x, 4);
  start<<<1, 1>>>(x);
}
