int main() {
  int *host, *device;
  cudaMallocHost(&host, 4096 * sizeof(int));
  cudaMalloc(&device, 2 * 4096 * sizeof(int));
  for (int chunk = 0; chunk < 2; chunk++) {
    for (int i = 0; i < 4096; i++) host[i] = chunk + i;  // error race: The host writes host
    cudaMemcpyAsync(device + chunk * 4096, host, 4096 * sizeof(int), cudaMemcpyHostToDevice);  // other
  }
  cudaDeviceSynchronize();
}
