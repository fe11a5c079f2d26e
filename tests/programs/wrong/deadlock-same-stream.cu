__global__ void await(volatile int* flag) {
  while (*flag == 0) {}  // error deadlock: in another stream
}
__global__ void release(volatile int* flag) { *flag = 1; }

int main() {
  int* flag;
  cudaMalloc(&flag, sizeof(int));
  cudaMemset(flag, 0, sizeof(int));
  await<<<1, 32>>>(flag);
  release<<<1, 1>>>(flag);
  cudaDeviceSynchronize();  // other
}
