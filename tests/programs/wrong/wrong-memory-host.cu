int main() {
  int* x;
  cudaMalloc(&x, 128);  // other
  x[0] = 1;  // error wrong-memory: The host writes x
}
