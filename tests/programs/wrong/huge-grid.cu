__global__ void nothing() {}

int main() {
  nothing<<<dim3(1 << 30, 60000), 1024>>>();  // error too-much-work: threads and accesses
}
