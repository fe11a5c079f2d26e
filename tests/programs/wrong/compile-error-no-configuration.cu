__global__ void nothing() {}

int main() {
  nothing();  // error compile-error: not configured
}
