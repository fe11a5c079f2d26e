int main() {
  float host[100] = {}, *device;
  cudaMalloc(&device, 100);  // other
  return cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice) != cudaErrorInvalidValue;  // error out-of-bounds: has only 100
}
