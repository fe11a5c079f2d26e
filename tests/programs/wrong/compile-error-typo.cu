__global__ void fill(int* x) {
  x[threadIdx.x] = valeu;  // error compile-error: valeu
}

int main() {}
