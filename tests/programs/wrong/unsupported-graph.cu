int main() {
  cudaGraph_t graph;  // error unsupported: cudaGraph_t
}
