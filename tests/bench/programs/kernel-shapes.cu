// Kernels that are each held back by something else. The simulator's constants for traced kernels are fitted to these.
// The argument names the one to time.
#include <cstdio>
#include <cstring>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

__global__ void add(const float* in, float* out, int n) { out[INDEX] = in[INDEX] + in[n + INDEX]; }

__global__ void serial(const float* in, float* out, int n) {
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) out[i] = in[i] + out[i];
}

template <class T>
__global__ void chain(const float* in, float* out, int n) {
  T x = in[INDEX];
  for (int step = 0; step < n; step++) x = x * T(0.99) + T(0.5);
  out[INDEX] = x;
}

__global__ void waves(const float* in, float* out, int n) {
  float x = in[INDEX];
  for (int step = 0; step < n; step++) x = sinf(x) + sqrtf(x + 2) + expf(-x);
  out[INDEX] = x;
}

__global__ void pull(const float* in, float* out, int n) {
  const float2* places = (const float2*)in;
  const float2 own = places[INDEX];
  float x = 0, y = 0;
  for (int source = 0; source < n; source++) {
    const float2 other = places[source];
    const float dx = other.x - own.x, dy = other.y - own.y;
    const float inverse = rsqrtf(dx * dx + dy * dy + 0.01f);
    const float strength = inverse * inverse * inverse;
    x += dx * strength;
    y += dy * strength;
  }
  out[INDEX] = x + y;
}

__global__ void gather(const float* in, float* out, int n) { out[Y * n + X] = in[X * n + Y]; }

__global__ void transpose(const float* in, float* out, int n) { out[X * n + Y] = in[Y * n + X]; }

__global__ void stencil(const float* in, float* out, int n) {
  const int i = (Y + 1) * n + X;
  out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void multiply(const float* in, float* out, int n) {
  const int x = X, y = Y;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += in[y * n + k] * in[k * n + x];
  out[y * n + x] = sum;
}

__global__ void tiled(const float* in, float* out, int n) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = in[Y * n + start + x];
    right[y][x] = in[(start + y) * n + X];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[Y * n + X] = sum;
}

__global__ void reduce(const float* in, float* out, int) {
  __shared__ float partial[256];
  partial[threadIdx.x] = in[INDEX];
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

__global__ void contend(const float* in, float* out, int n) { atomicAdd(&out[INDEX % n * 32], in[INDEX]); }

__global__ void count(const float* in, float* out, int) { atomicAdd((int*)out, in[INDEX] == 0); }

struct Shape {
  const char* name;
  void (*kernel)(const float*, float*, int);
  dim3 grid, block;
  int n;
};

int main(int argc, char** argv) {
  const Shape shapes[] = {
      {"add", add, 1 << 16, 256, 1 << 24},
      {"add-small", add, 1 << 12, 256, 1 << 20},
      {"one-thread", serial, 1, 1, 1 << 16},
      {"one-block", serial, 1, 256, 1 << 20},
      {"chain", chain<float>, 1 << 10, 256, 1000},
      {"chain-one-warp", chain<float>, 1, 32, 100000},
      {"chain-double", chain<double>, 1 << 10, 256, 1000},
      {"waves", waves, 1 << 10, 256, 50},
      {"pull", pull, 1 << 9, 256, 512},
      {"gather", gather, {128, 512}, {32, 8}, 4096},
      {"transpose", transpose, {128, 512}, {32, 8}, 4096},
      {"stencil", stencil, {128, 256}, {32, 8}, 4096},
      {"multiply", multiply, {24, 24}, {16, 16}, 384},
      {"tiled", tiled, {24, 24}, {16, 16}, 384},
      {"reduce", reduce, 1 << 14, 256, 0},
      {"contend", contend, 1 << 12, 256, 1},
      {"count", count, 1 << 12, 256, 0},
      {"contend-less", contend, 1 << 12, 256, 256},
  };
  const int bytes = 1 << 27;
  float *in, *out, milliseconds;
  cudaEvent_t start, end;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemset(in, 0, bytes);
  cudaMemset(out, 0, bytes);
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  for (const Shape& shape : shapes) {
    if (argc < 2) puts(shape.name);
    if (argc < 2 || strcmp(argv[1], shape.name) != 0) continue;
    // The first launch loads the kernel, and the copy keeps the GPU busy until the second is queued.
    shape.kernel<<<shape.grid, shape.block>>>(in, out, shape.n);
    cudaMemcpyAsync(out + bytes / 8, out, bytes / 16, cudaMemcpyDeviceToDevice);
    cudaEventRecord(start);
    shape.kernel<<<shape.grid, shape.block>>>(in, out, shape.n);
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&milliseconds, start, end);
    printf("%f ms\n", milliseconds);
  }
  return cudaGetLastError();
}
