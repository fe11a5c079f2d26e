// Pageable, pinned, mapped and registered memory, with copies and sets of any number of bytes.
#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void addOne(int* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i]++;
}

int typeOf(const void* pointer) {
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, pointer);
  return attributes.type;
}

int main() {
  const int count = 5000, bytes = count * sizeof(int);
  int *pinned, *mapped, *device, *view;
  int* pageable = (int*)calloc(count, sizeof(int));
  int* registered = new int[count]();
  cudaMallocHost(&pinned, bytes);
  cudaHostAlloc(&mapped, bytes, cudaHostAllocMapped | cudaHostAllocPortable);
  cudaMalloc(&device, bytes);
  cudaHostRegister(registered, bytes, cudaHostRegisterMapped);
  printf("types: %d %d %d %d\n", typeOf(pageable), typeOf(pinned), typeOf(registered + 9), typeOf(device + 9));

  for (int i = 0; i < count; i++) pageable[i] = i;
  cudaMemcpy(pinned, pageable, bytes, cudaMemcpyHostToHost);
  cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyDefault);
  addOne<<<20, 256>>>(device, count);
  cudaMemcpyAsync(mapped, device, bytes, cudaMemcpyDeviceToHost);
  cudaHostGetDevicePointer(&view, mapped, 0);
  addOne<<<20, 256>>>(view, count);
  cudaHostGetDevicePointer(&view, registered, 0);
  addOne<<<1, 10>>>(view + 5, 10);
  cudaDeviceSynchronize();
  printf("mapped: %d %d, registered: %d %d\n", mapped[0], mapped[count - 1], registered[4], registered[5]);

  char text[12] = {};
  char* letters = (char*)device;
  cudaMemset(letters, '.', 11);
  cudaMemset(letters + 1, 'x', 3);
  cudaMemcpy(letters + 5, "odd", 3, cudaMemcpyHostToDevice);
  cudaMemcpy(letters + 9, letters + 6, 1, cudaMemcpyDeviceToDevice);
  cudaMemcpy(text, letters, 11, cudaMemcpyDeviceToHost);
  cudaMemset(pinned, 1, 8);
  printf("%s %x\n", text, pinned[1]);

  size_t available, total;
  cudaMemGetInfo(&available, &total);
  printf("room: %d\n", available > 0 && available <= total);
  cudaHostUnregister(registered);
  printf("afterwards: %d\n", typeOf(registered));
  delete[] registered;
  free(pageable);
  cudaFreeHost(pinned);
  cudaFreeHost(mapped);
  cudaFree(device);
  cudaFree(nullptr);
  return cudaGetLastError();
}
