int main() {
  int* pinned;
  cudaMallocHost(&pinned, 128);
  cudaFreeHost(pinned);  // other
  return pinned[2];  // error use-after-free: index 2 of pinned
}
