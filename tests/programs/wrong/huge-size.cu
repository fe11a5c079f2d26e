int main() {
  const long long count = 1LL << 31;
  float* x;
  cudaMalloc(&x, count * sizeof(float));  // error too-much-work: asks for 8 GiB
}
