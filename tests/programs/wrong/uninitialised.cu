__global__ void add(float* total) {
  atomicAdd(total, 1.0f);  // warning uninitialised: total
}

int main() {
  float* total;
  cudaMalloc(&total, sizeof(float));  // other
  add<<<1, 32>>>(total);
  cudaDeviceSynchronize();
}
