__global__ void count(int* total) {
  *total += 1;  // other, warning race: atomicAdd
}

int main() {
  int* total;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  count<<<4, 64>>>(total);
  cudaDeviceSynchronize();
}
