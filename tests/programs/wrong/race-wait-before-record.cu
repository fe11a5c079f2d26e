int main() {
  int *a, *b;
  cudaStream_t first, second;
  cudaEvent_t ready;
  cudaMalloc(&a, 64);
  cudaMalloc(&b, 64);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&ready);
  cudaStreamWaitEvent(second, ready);
  cudaMemsetAsync(a, 0, 64, first);  // other
  cudaEventRecord(ready, first);
  cudaMemcpyAsync(b, a, 64, cudaMemcpyDeviceToDevice, second);  // error race: the memset
  cudaDeviceSynchronize();
}
