__global__ void fill(int* x) { x[threadIdx.x] = 0; }

int main() {
  int* x;
  cudaMallocManaged(&x, 256);
  fill<<<1, 64>>>(x);  // other
  return x[3];  // error race: The host reads x
}
