__global__ void grow(int** x) {
  *x = (int*)malloc(4);  // error unsupported: heap on the device
}

int main() {
  int** x;
  cudaMalloc(&x, 8);
  grow<<<1, 1>>>(x);
}
