__global__ void fill(float* x) {
  *(float4*)(x + 1) = make_float4(1, 2, 3, 4);  // error wrong-memory: multiple of 16
}

int main() {
  float* x;
  cudaMalloc(&x, 128);
  fill<<<1, 1>>>(x);
  return cudaDeviceSynchronize() != cudaErrorMisalignedAddress;
}
