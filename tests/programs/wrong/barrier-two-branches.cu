__global__ void split() {
  if (threadIdx.x % 2 == 0) {
    __syncthreads();  // error barrier-divergence: thread 1 waits at the one at line 5
  } else {
    __syncthreads();  // other
  }
}

int main() {
  split<<<1, 64>>>();
  cudaDeviceSynchronize();
}
