__device__ int counter;

int main(int argc, char**) {
  counter = argc;  // error wrong-memory: cudaMemcpyToSymbol
}
