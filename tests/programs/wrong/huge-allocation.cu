int main() {
  char* x;
  cudaMalloc(&x, 3u << 30);  // error too-much-work: limited to 1 GiB
}
