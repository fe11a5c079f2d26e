__global__ void sum(float* out) {
  __shared__ float tile[32];
  float total = 0;
  for (int pass = 0; pass < 2; pass++) {
    tile[threadIdx.x] = 1;  // other
    __syncthreads();
    for (int k = 0; k < 32; k++) total += tile[k];  // error race: with no barrier between them
  }
  out[threadIdx.x] = total;
}

int main() {
  float* out;
  cudaMalloc(&out, 128);
  sum<<<1, 32>>>(out);
  cudaDeviceSynchronize();
}
