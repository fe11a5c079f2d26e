// A struct of pointers has two sizes, so this is only ever simulated.
#include <cstdio>

struct Matrix {
  int width;
  float* elements;
};

__global__ void trace(Matrix matrix, float** results) {
  for (int i = 0; i < matrix.width; i++) *results[1] += matrix.elements[i * matrix.width + i];
}

int main() {
  float host[] = {1, 2, 3, 4}, *list[2], **results;
  Matrix matrix{2};
  cudaMalloc(&matrix.elements, sizeof host);
  cudaMalloc(&list[1], sizeof(float));
  cudaMalloc(&results, sizeof list);
  cudaMemcpy(matrix.elements, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(results, list, sizeof list, cudaMemcpyHostToDevice);
  cudaMemset(list[1], 0, sizeof(float));
  trace<<<1, 1>>>(matrix, results);
  cudaMemcpy(host, list[1], sizeof(float), cudaMemcpyDeviceToHost);
  printf("%g\n", host[0]);
  return cudaGetLastError();
}
