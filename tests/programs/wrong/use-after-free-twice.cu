int main() {
  int* x;
  cudaMalloc(&x, 128);
  cudaFree(x);  // other
  return cudaFree(x) == cudaSuccess;  // error use-after-free: This frees x
}
