__global__ void shift(const int* in, int* out) {
  out[threadIdx.x] = in[(int)threadIdx.x - 1];  // error out-of-bounds: index -1 of in
}

int main() {
  int *in, *out;
  cudaMalloc(&in, 128);  // other
  cudaMalloc(&out, 128);
  cudaMemset(in, 0, 128);
  shift<<<1, 32>>>(in, out);
  cudaDeviceSynchronize();
}
