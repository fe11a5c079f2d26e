int main() {
  int host[8] = {}, *device;
  cudaMalloc(&device, sizeof host);
  return cudaMemcpy(host, device, sizeof host, cudaMemcpyHostToDevice) == cudaSuccess;  // error wrong-memory: The destination comes first
}
