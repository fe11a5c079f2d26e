#pragma once

#define LANELAB_VECTORS(name, T)                                                                          \
  struct name##1 { T x; };                                                                                \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                                      \
  struct name##3 { T x, y, z; };                                                                          \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                           \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                                   \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                           \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                   \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

LANELAB_VECTORS(char, signed char)
LANELAB_VECTORS(uchar, unsigned char)
LANELAB_VECTORS(short, short)
LANELAB_VECTORS(ushort, unsigned short)
LANELAB_VECTORS(int, int)
LANELAB_VECTORS(uint, unsigned)
LANELAB_VECTORS(long, long)
LANELAB_VECTORS(ulong, unsigned long)
LANELAB_VECTORS(longlong, long long)
LANELAB_VECTORS(ulonglong, unsigned long long)
LANELAB_VECTORS(float, float)
LANELAB_VECTORS(double, double)
#undef LANELAB_VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

// The GNU C library gives these to every program that nvcc compiles on Linux.
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
