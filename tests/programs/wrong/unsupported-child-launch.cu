__global__ void child() {}
__global__ void parent() {
  child<<<1, 1>>>();  // error unsupported: dynamic parallelism
}

int main() { parent<<<1, 1>>>(); }
