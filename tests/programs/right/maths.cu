// Vector types, the maths library and the intrinsics.
#include <cfloat>
#include <cmath>
#include <cstdio>

__host__ __device__ float4 operator+(float4 a, float4 b) { return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w); }

__global__ void compute(const float4* __restrict__ in, float* out, uchar4* colours) {
  const float4 v = in[0] + __ldg(&in[1]);
  const float x = v.x;
  float sine, cosine;
  sincosf(x, &sine, &cosine);
  const float values[] = {
      v.w, sqrtf(x), rsqrtf(x), expf(x), logf(x), powf(x, 2.5f), sine, cosine, tanhf(x), atan2f(x, v.y), erff(x),
      float(std::sqrt(double(x))), std::fabs(-x), float(sin(M_PI * x / 7)), floorf(-x), roundf(x), fmodf(v.w, x),
      fminf(x, FLT_MAX), fmaxf(x, -INFINITY), min(x, v.y), float(max(3, -4)), float(abs(-9)), fmaf(x, x, 1),
      __expf(x), __sinf(x), __fdividef(1, x), __saturatef(x), float(isnan(NAN * x)), float(isinf(x / 0.0f)),
      float(__popc(0xf0f0)), float(__clz(255)), float(__ffs(48)), float(__brev(1) >> 28), float(__float2int_rn(x)),
      float(100 / int(x - 1)),
  };
  for (int i = 0; i < sizeof values / sizeof *values; i++) out[i] = values[i];
  *colours = make_uchar4(1, 2, 3, (unsigned char)(x * 100));
}

int main() {
  const float4 host[] = {{1, 2, 3, 4}, {0.5f, 1, 1.5f, 6.25f}};
  float4* in;
  float results[35], *out;
  uchar4 colour, *colours;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof results);
  cudaMalloc(&colours, sizeof colour);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  compute<<<1, 1>>>(in, out, colours);
  cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
  cudaMemcpy(&colour, colours, sizeof colour, cudaMemcpyDeviceToHost);
  for (float value : results) printf("%.4f\n", value);
  printf("%d %d\n", colour.x, colour.w);
  return cudaGetLastError();
}
