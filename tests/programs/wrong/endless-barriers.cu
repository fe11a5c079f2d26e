__global__ void spin() {
  for (;;) __syncthreads();  // error too-much-work: barriers
}

int main() {
  spin<<<8, 256>>>();
  cudaDeviceSynchronize();
}
