// What only kernels can use. A function whose name starts with __lanelab_ is never traced.
#pragma once

extern "C" {
/// This thread's place in its block.
extern const __device__ uint3 threadIdx;
/// This block's place in the grid.
extern const __device__ uint3 blockIdx;
/// The threads in a block.
extern const __device__ dim3 blockDim;
/// The blocks in the grid.
extern const __device__ dim3 gridDim;

__device__ int printf(const char* format, ...);
__device__ void* memcpy(void* destination, const void* source, size_t bytes);
__device__ void* memset(void* destination, int value, size_t bytes);
__device__ void __assert_fail(const char* expression, const char* file, int line, const char* function);

/// Gives the multiprocessor's count of clock cycles.
__device__ long long clock64();
/// Pauses the thread for about so many nanoseconds.
__device__ void __nanosleep(unsigned nanoseconds);
/// Ends the kernel with an error.
__device__ void __trap();
/// Makes this thread's earlier writes visible to the whole GPU before its later ones.
__device__ void __threadfence();

__device__ void* __lanelab_atomic(void* address, size_t bytes, int onFloat);
__device__ void __lanelab_arrive(int kind, unsigned mask, unsigned low, unsigned high, int sourceLane);
__device__ void __lanelab_suspend();
__device__ unsigned __lanelab_received(int half);
}

#ifndef LANELAB_FOR_NVRTC
constexpr int warpSize = 32;
#endif

#define LANELAB_DEVICE static __device__ inline __attribute__((always_inline))

LANELAB_DEVICE clock_t clock() { return clock64(); }
/// As __threadfence, for the threads of this block.
LANELAB_DEVICE void __threadfence_block() { __threadfence(); }
/// As __threadfence, for the host and every GPU.
LANELAB_DEVICE void __threadfence_system() { __threadfence(); }

/// Reads through the read-only cache.
template <class T> LANELAB_DEVICE T __ldg(const T* address) { return *address; }

// Barriers, shuffles and votes. labs/programs/kernel/barriers.ts has the other half.
enum { __lanelab_block_barrier, __lanelab_shuffle, __lanelab_ballot, __lanelab_active_mask };

LANELAB_DEVICE unsigned __lanelab_wait(int kind, unsigned mask, unsigned value) {
  __lanelab_arrive(kind, mask, value, 0, 0);
  __lanelab_suspend();
  return __lanelab_received(0);
}

/// Waits until every thread of the block has come here.
LANELAB_DEVICE void __syncthreads() { __lanelab_wait(__lanelab_block_barrier, 0, 0); }
/// A barrier that also counts the threads whose predicate is true.
LANELAB_DEVICE int __syncthreads_count(int predicate) { return __lanelab_wait(__lanelab_block_barrier, 0, predicate != 0); }
/// A barrier that also tells whether the predicate is true in every thread.
LANELAB_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
/// A barrier that also tells whether the predicate is true in any thread.
LANELAB_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
/// Waits for the lanes of this warp that the mask names.
LANELAB_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __lanelab_wait(__lanelab_ballot, mask, 0); }
/// Gives a bit for each lane of the mask whose predicate is true.
LANELAB_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) { return __lanelab_wait(__lanelab_ballot, mask, predicate != 0); }
/// Tells whether the predicate is true in any lane of the mask.
LANELAB_DEVICE int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
/// Tells whether the predicate is true in every lane of the mask.
LANELAB_DEVICE int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
/// Gives a bit for each lane of this warp that is running here with this one.
LANELAB_DEVICE unsigned __activemask() { return __lanelab_wait(__lanelab_active_mask, 0, 1); }

LANELAB_DEVICE int __lanelab_lane() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}

template <class T>
LANELAB_DEVICE T __lanelab_exchange(unsigned mask, T value, int sourceLane) {
  static_assert(std::is_arithmetic<T>::value, "a shuffle passes one number");
  unsigned halves[2] = {};
  __builtin_memcpy(halves, &value, sizeof value);
  __lanelab_arrive(__lanelab_shuffle, mask, halves[0], halves[1], sourceLane);
  __lanelab_suspend();
  halves[0] = __lanelab_received(0);
  if (sizeof value > 4) halves[1] = __lanelab_received(1);
  __builtin_memcpy(&value, halves, sizeof value);
  return value;
}

/// Gives the value that another lane of the warp has.
template <class T> LANELAB_DEVICE T __shfl_sync(unsigned mask, T value, int sourceLane, int width = 32) {
  return __lanelab_exchange(mask, value, (__lanelab_lane() & -width) | (sourceLane & (width - 1)));
}
/// Gives the value of the lane that is delta below this one.
template <class T> LANELAB_DEVICE T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  const int lane = __lanelab_lane();
  return __lanelab_exchange(mask, value, unsigned(lane % width) >= delta ? lane - delta : lane);
}
/// Gives the value of the lane that is delta above this one.
template <class T> LANELAB_DEVICE T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  const int lane = __lanelab_lane();
  return __lanelab_exchange(mask, value, lane % width + delta < unsigned(width) ? lane + delta : lane);
}
/// Gives the value of the lane whose number is this one's, with the bits of laneMask flipped.
template <class T> LANELAB_DEVICE T __shfl_xor_sync(unsigned mask, T value, int laneMask, int width = 32) {
  const int lane = __lanelab_lane();
  const int source = (lane ^ laneMask) & 31;
  return __lanelab_exchange(mask, value, source < (lane & -width) + width ? source : lane);
}

// One thread runs at a time, so a read and then a write is atomic.
#define LANELAB_ATOMIC(name, T, parameters, arguments, updated)      \
  LANELAB_DEVICE T __lanelab_##name parameters {                     \
    T* word = (T*)__lanelab_atomic(address, sizeof(T), std::is_floating_point<T>::value); \
    const T old = *word;                                             \
    *word = updated;                                                 \
    return old;                                                      \
  }                                                                  \
  LANELAB_DEVICE T name parameters { return __lanelab_##name arguments; }         \
  LANELAB_DEVICE T name##_block parameters { return __lanelab_##name arguments; } \
  LANELAB_DEVICE T name##_system parameters { return __lanelab_##name arguments; }
#define LANELAB_UPDATE(name, T, updated) LANELAB_ATOMIC(name, T, (T * address, T value), (address, value), updated)
#define LANELAB_INTEGERS(name, updated)  \
  LANELAB_UPDATE(name, int, updated)     \
  LANELAB_UPDATE(name, unsigned, updated) \
  LANELAB_UPDATE(name, unsigned long long, updated)
#define LANELAB_SWAP(name, T) \
  LANELAB_ATOMIC(name, T, (T * address, T expected, T value), (address, expected, value), old == expected ? value : old)

/// Adds to a number in one indivisible step, and gives the old one.
LANELAB_INTEGERS(atomicAdd, old + value)
LANELAB_UPDATE(atomicAdd, float, old + value)
LANELAB_UPDATE(atomicAdd, double, old + value)
/// Subtracts from a number in one indivisible step, and gives the old one.
LANELAB_UPDATE(atomicSub, int, old - value)
LANELAB_UPDATE(atomicSub, unsigned, old - value)
/// Replaces a number in one indivisible step, and gives the old one.
LANELAB_INTEGERS(atomicExch, value)
LANELAB_UPDATE(atomicExch, float, value)
/// Keeps the smaller of two numbers in one indivisible step, and gives the old one.
LANELAB_INTEGERS(atomicMin, value < old ? value : old)
LANELAB_UPDATE(atomicMin, long long, value < old ? value : old)
/// Keeps the larger of two numbers in one indivisible step, and gives the old one.
LANELAB_INTEGERS(atomicMax, value > old ? value : old)
LANELAB_UPDATE(atomicMax, long long, value > old ? value : old)
/// Clears bits in one indivisible step, and gives the old number.
LANELAB_INTEGERS(atomicAnd, old & value)
/// Sets bits in one indivisible step, and gives the old number.
LANELAB_INTEGERS(atomicOr, old | value)
/// Flips bits in one indivisible step, and gives the old number.
LANELAB_INTEGERS(atomicXor, old ^ value)
/// Counts up to a limit and then wraps to 0, in one indivisible step. It gives the old number.
LANELAB_UPDATE(atomicInc, unsigned, old >= value ? 0 : old + 1)
/// Counts down to 0 and then wraps to a limit, in one indivisible step. It gives the old number.
LANELAB_UPDATE(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
/// Replaces a number only if it is the expected one, and gives the old one.
LANELAB_SWAP(atomicCAS, int)
LANELAB_SWAP(atomicCAS, unsigned)
LANELAB_SWAP(atomicCAS, unsigned long long)

#undef LANELAB_ATOMIC
#undef LANELAB_UPDATE
#undef LANELAB_INTEGERS
#undef LANELAB_SWAP
