int main() {
  cudaSetDevice(99);  // warning unchecked-error: cudaErrorInvalidDevice
}
