// What the C library's headers give to device code, and NVRTC lacks. Each type is spelt as it is in the sandbox.
typedef signed char int8_t;
typedef unsigned char uint8_t, u_char;
typedef short int16_t;
typedef unsigned short uint16_t, ushort;
typedef int int32_t;
typedef unsigned uint32_t, uint;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef long intptr_t, ssize_t;
typedef unsigned long uintptr_t, ulong;

#define __assert_fail(expression, file, line, function) __assertfail(expression, file, line, function, 1)
#define __builtin_inff() __int_as_float(0x7f800000)
#define __builtin_nanf(text) __int_as_float(0x7fc00000)

// For labs/programs/warm-up.ts.
extern "C" __global__ void __lanelab_nothing(void*, int) {}

namespace std {
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t;
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t;
using ::abs, ::fabs, ::fmin, ::fmax, ::fma, ::fmod, ::copysign, ::floor, ::ceil, ::trunc, ::round, ::rint, ::lround;
using ::sqrt, ::cbrt, ::hypot, ::pow, ::exp, ::exp2, ::expm1, ::log, ::log2, ::log10, ::log1p, ::erf, ::erfc;
using ::sin, ::cos, ::tan, ::asin, ::acos, ::atan, ::atan2, ::sinh, ::cosh, ::tanh, ::tgamma, ::lgamma;
using ::isnan, ::isinf, ::isfinite, ::signbit, ::ldexp, ::frexp, ::printf, ::memcpy, ::memset;
}  // namespace std
