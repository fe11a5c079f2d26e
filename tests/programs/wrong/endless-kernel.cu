__global__ void spin(int* x) {
  while (*x == 0) {}  // error too-much-work: volatile
}

int main() {
  int* x;
  cudaMalloc(&x, 4);
  cudaMemset(x, 0, 4);
  spin<<<8, 32>>>(x);
  cudaDeviceSynchronize();
}
