__device__ unsigned arrived;

__global__ void meet() {
  if (threadIdx.x == 0) {
    atomicAdd(&arrived, 1);
    while (atomicAdd(&arrived, 0) < gridDim.x) {}  // error deadlock: The GPU is full
  }
  __syncthreads();
}

int main() {
  meet<<<1000, 1024>>>();
  cudaDeviceSynchronize();  // other
}
