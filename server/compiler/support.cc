// Linked into every program: what the traced code calls, and the parts of the C and CUDA libraries that the lab
// replaces. The functions that are only declared here are imports, from labs/programs.
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cuda_runtime_api.h"

#define EXPORTED __attribute__((visibility("default"), used))

extern "C" {

void __lanelab_host_access(const void* address, size_t bytes, int mode, int site);
void __lanelab_many_turns(int site);
void* __lanelab_allocate(size_t bytes, size_t alignment);
void __lanelab_release(void* address);
size_t __lanelab_size_of(void* address);
void __lanelab_kernel_output(const char* text, size_t bytes);
void __lanelab_kernel_assert(const char* expression, const char* file, int line);
void __lanelab_describe_device(char* name, unsigned long long* memory, int device);
[[noreturn]] void __lanelab_unsupported(const char* what);

EXPORTED uint3 threadIdx, blockIdx, blockDim, gridDim;
// The site of the latest call in the program's own files.
EXPORTED int __lanelab_site;
// Instructions so far: the host's, and those of kernels that are and are not FP64.
EXPORTED double __lanelab_host_instructions, __lanelab_instructions, __lanelab_fp64_instructions;
// For each page, a bit for each mode of access: whether the lab must check the host's accesses of that mode.
EXPORTED unsigned char __lanelab_watched[1 << 20];

void __lanelab_trace_host(const char* address, size_t bytes, int mode, int site) {
  const bool watched = __lanelab_watched[uintptr_t(address) >> 12] >> mode & 1;
  if (watched || bytes > 16) __lanelab_host_access(address, bytes, mode, site);
}

// Nothing is then lost if the program is stopped, and its lines keep their order with those of its kernels.
__attribute__((constructor)) static void printAtOnce() { setvbuf(stdout, nullptr, _IONBF, 0); }

// labs/programs/sandbox/work-limits.ts: TURNS_BETWEEN_CHECKS.
void __lanelab_turn(int site) {
  static unsigned turns;
  if (++turns % 65536 == 0) __lanelab_many_turns(site);
}

// The lab keeps the heap, so that it knows the bounds of every buffer.
void* malloc(size_t bytes) { return __lanelab_allocate(bytes, 16); }
void* aligned_alloc(size_t alignment, size_t bytes) { return __lanelab_allocate(bytes, alignment); }
void free(void* address) { __lanelab_release(address); }

int posix_memalign(void** address, size_t alignment, size_t bytes) {
  *address = aligned_alloc(alignment, bytes);
  return 0;
}

void* calloc(size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
  return memset(malloc(bytes), 0, bytes);
}

void* realloc(void* old, size_t bytes) {
  void* moved = malloc(bytes);
  const size_t kept = __lanelab_size_of(old);
  memcpy(moved, old, kept < bytes ? kept : bytes);
  free(old);
  return moved;
}

void* __libc_malloc(size_t bytes) { return malloc(bytes); }
void* __libc_calloc(size_t count, size_t size) { return calloc(count, size); }
void __libc_free(void* address) { free(address); }

// The additive generator that rand() is on Linux, so that a program gets the same numbers here as with nvcc.
static uint32_t randomState[31];
static int randomIndex = -1;

int rand() {
  if (randomIndex < 0) srand(1);
  uint32_t& word = randomState[(randomIndex + 3) % 31];
  word += randomState[randomIndex];
  randomIndex = (randomIndex + 1) % 31;
  return word >> 1;
}

void srand(unsigned seed) {
  randomState[0] = seed ? seed : 1;
  for (int i = 1; i < 31; i++) {
    const int64_t next = 16807 * int64_t(int32_t(randomState[i - 1])) % 2147483647;
    randomState[i] = next < 0 ? next + 2147483647 : next;
  }
  randomIndex = 0;
  for (int i = 0; i < 310; i++) rand();
}

double omp_get_wtime() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

clock_t clock() { return clock_t(omp_get_wtime() * CLOCKS_PER_SEC); }

// As a shell reports SIGABRT.
void abort() { _Exit(134); }

FILE* fopen(const char*, const char*) { __lanelab_unsupported("Opening a file"); }
int open(const char*, int, ...) { __lanelab_unsupported("Opening a file"); }
int system(const char*) { __lanelab_unsupported("Running a command with system"); }
int pthread_create(void*, const void*, void* (*)(void*), void*) { __lanelab_unsupported("Starting a host thread"); }
void* __cxa_allocate_exception(size_t) { __lanelab_unsupported("Throwing an exception"); }
void __cxa_throw(void*, void*, void*) { __builtin_trap(); }

int __lanelab_printf(const char* format, ...) {
  static char text[8192];
  va_list arguments;
  va_start(arguments, format);
  const size_t bytes = vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  __lanelab_kernel_output(text, bytes < sizeof text ? bytes : sizeof text - 1);
  return 0;
}

void __lanelab_assert_fail(const char* expression, const char* file, int line, const char*) {
  __lanelab_kernel_assert(expression, file, line);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  const cudaError_t error = cudaDeviceGetAttribute(&properties->major, cudaDevAttrComputeCapabilityMajor, device);
  if (error) return error;
  __lanelab_describe_device(properties->name, &properties->totalGlobalMem, device);
#define FIELD(field, attribute) cudaDeviceGetAttribute((int*)&properties->field, cudaDevAttr##attribute, device)
  FIELD(minor, ComputeCapabilityMinor);
  FIELD(sharedMemPerBlock, MaxSharedMemoryPerBlock);
  FIELD(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
  FIELD(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
  FIELD(totalConstMem, TotalConstantMemory);
  FIELD(memPitch, MaxPitch);
  FIELD(multiProcessorCount, MultiProcessorCount);
  FIELD(warpSize, WarpSize);
  FIELD(regsPerBlock, MaxRegistersPerBlock);
  FIELD(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
  FIELD(maxThreadsPerBlock, MaxThreadsPerBlock);
  FIELD(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
  FIELD(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
  FIELD(maxThreadsDim[0], MaxBlockDimX);
  FIELD(maxThreadsDim[1], MaxBlockDimY);
  FIELD(maxThreadsDim[2], MaxBlockDimZ);
  FIELD(maxGridSize[0], MaxGridDimX);
  FIELD(maxGridSize[1], MaxGridDimY);
  FIELD(maxGridSize[2], MaxGridDimZ);
  FIELD(clockRate, ClockRate);
  FIELD(memoryClockRate, MemoryClockRate);
  FIELD(memoryBusWidth, GlobalMemoryBusWidth);
  FIELD(l2CacheSize, L2CacheSize);
  FIELD(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio);
  FIELD(deviceOverlap, GpuOverlap);
  FIELD(asyncEngineCount, AsyncEngineCount);
  FIELD(concurrentKernels, ConcurrentKernels);
  FIELD(kernelExecTimeoutEnabled, KernelExecTimeout);
  FIELD(computeMode, ComputeMode);
  FIELD(tccDriver, TccDriver);
  FIELD(integrated, Integrated);
  FIELD(canMapHostMemory, CanMapHostMemory);
  FIELD(unifiedAddressing, UnifiedAddressing);
  FIELD(managedMemory, ManagedMemory);
  FIELD(concurrentManagedAccess, ConcurrentManagedAccess);
  FIELD(pageableMemoryAccess, PageableMemoryAccess);
  FIELD(pciDomainID, PciDomainId);
  FIELD(pciBusID, PciBusId);
  FIELD(pciDeviceID, PciDeviceId);
  return cudaSuccess;
}
}
