__global__ void fill(int* x) { x[threadIdx.x] = 1; }

int main() {
  int host[64], *x;
  cudaStream_t stream;
  cudaMalloc(&x, sizeof host);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  fill<<<1, 64, 0, stream>>>(x);  // other
  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);  // error race: the default stream of GPU 0
}
