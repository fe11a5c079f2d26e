int main() {
  char* x;
  cudaMalloc(&x, 1UL << 34);  // error too-much-work: long long
}
