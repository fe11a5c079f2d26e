__global__ void nothing() {}

int main() {
  for (;;) nothing<<<1, 1>>>();  // error too-much-work: launches
}
