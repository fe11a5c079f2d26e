int main() {
  float host[10], *device;
  cudaMalloc(&device, 4000);
  cudaMemcpy(host, device, 4000, cudaMemcpyDeviceToHost);  // error out-of-bounds: a variable on the host
}
