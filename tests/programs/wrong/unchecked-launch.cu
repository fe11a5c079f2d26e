__global__ void nothing() {}

int main() {
  nothing<<<1, 2048>>>();  // warning unchecked-error: 2048 threads
  return cudaDeviceSynchronize();
}
