// The maths that CUDA adds to the C library's.
#pragma once

#define LANELAB_BOTH static __host__ __device__ inline __attribute__((always_inline))

#define LANELAB_MIN_MAX(Result, A, B)                                                    \
  LANELAB_BOTH Result min(A a, B b) { return (Result)b < (Result)a ? (Result)b : (Result)a; } \
  LANELAB_BOTH Result max(A a, B b) { return (Result)a < (Result)b ? (Result)b : (Result)a; }
#define LANELAB_MIXED(Narrow, Wide)        \
  LANELAB_MIN_MAX(Narrow, Narrow, Narrow)  \
  LANELAB_MIN_MAX(Wide, Wide, Wide)        \
  LANELAB_MIN_MAX(Wide, Narrow, Wide)      \
  LANELAB_MIN_MAX(Wide, Wide, Narrow)
LANELAB_MIXED(int, unsigned)
LANELAB_MIXED(long, unsigned long)
LANELAB_MIXED(long long, unsigned long long)
LANELAB_MIXED(float, double)
#undef LANELAB_MIXED
#undef LANELAB_MIN_MAX

LANELAB_BOTH float rsqrtf(float x) { return 1 / sqrtf(x); }
LANELAB_BOTH float rsqrt(float x) { return rsqrtf(x); }
LANELAB_BOTH double rsqrt(double x) { return 1 / sqrt(x); }
LANELAB_BOTH float rcbrtf(float x) { return 1 / cbrtf(x); }
LANELAB_BOTH double rcbrt(double x) { return 1 / cbrt(x); }
LANELAB_BOTH float sinpif(float x) { return float(sin(M_PI * x)); }
LANELAB_BOTH float cospif(float x) { return float(cos(M_PI * x)); }
LANELAB_BOTH double sinpi(double x) { return sin(M_PI * x); }
LANELAB_BOTH double cospi(double x) { return cos(M_PI * x); }
LANELAB_BOTH float normcdff(float x) { return erfcf(-x * float(M_SQRT1_2)) / 2; }
LANELAB_BOTH double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
LANELAB_DEVICE float norm3df(float x, float y, float z) { return sqrtf(x * x + y * y + z * z); }
LANELAB_DEVICE float fdividef(float x, float y) { return x / y; }
#undef LANELAB_BOTH

// A GPU trades accuracy for speed in these. Here they are exact, and only their cost is the GPU's.
LANELAB_DEVICE float __sinf(float x) { return sinf(x); }
LANELAB_DEVICE float __cosf(float x) { return cosf(x); }
LANELAB_DEVICE float __tanf(float x) { return tanf(x); }
LANELAB_DEVICE float __expf(float x) { return expf(x); }
LANELAB_DEVICE float __exp10f(float x) { return powf(10, x); }
LANELAB_DEVICE float __logf(float x) { return logf(x); }
LANELAB_DEVICE float __log2f(float x) { return log2f(x); }
LANELAB_DEVICE float __log10f(float x) { return log10f(x); }
LANELAB_DEVICE float __powf(float x, float y) { return powf(x, y); }
LANELAB_DEVICE float __fdividef(float x, float y) { return x / y; }
LANELAB_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}

LANELAB_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
LANELAB_DEVICE float __fadd_rn(float x, float y) { return x + y; }
LANELAB_DEVICE float __fsub_rn(float x, float y) { return x - y; }
LANELAB_DEVICE float __fmul_rn(float x, float y) { return x * y; }
LANELAB_DEVICE float __fdiv_rn(float x, float y) { return x / y; }
LANELAB_DEVICE float __frcp_rn(float x) { return 1 / x; }
LANELAB_DEVICE float __fsqrt_rn(float x) { return sqrtf(x); }
LANELAB_DEVICE float __frsqrt_rn(float x) { return rsqrtf(x); }
LANELAB_DEVICE float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
LANELAB_DEVICE double __dadd_rn(double x, double y) { return x + y; }
LANELAB_DEVICE double __dmul_rn(double x, double y) { return x * y; }
LANELAB_DEVICE double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

LANELAB_DEVICE int __float2int_rn(float x) { return int(rintf(x)); }
LANELAB_DEVICE int __float2int_rz(float x) { return int(x); }
LANELAB_DEVICE int __float2int_rd(float x) { return int(floorf(x)); }
LANELAB_DEVICE int __float2int_ru(float x) { return int(ceilf(x)); }
LANELAB_DEVICE float __int2float_rn(int x) { return float(x); }
LANELAB_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
LANELAB_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
LANELAB_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
LANELAB_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
LANELAB_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
LANELAB_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

LANELAB_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
LANELAB_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
LANELAB_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
LANELAB_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
LANELAB_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
LANELAB_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
LANELAB_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
LANELAB_DEVICE int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
LANELAB_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
LANELAB_DEVICE int __mulhi(int x, int y) { return int((long long)x * y >> 32); }
LANELAB_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return unsigned((unsigned long long)x * y >> 32); }

#undef LANELAB_DEVICE
