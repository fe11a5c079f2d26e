// The runtime API. The editor shows each /// line as help for the function below it.
#pragma once

#include <stddef.h>

#include <type_traits>

#include "driver_types.h"
#include "vector_types.h"

typedef enum cudaError cudaError_t;
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;

#define cudaStreamLegacy ((cudaStream_t)0x1)
#define cudaStreamPerThread ((cudaStream_t)0x2)

struct cudaDeviceProp {
  char name[256];
  unsigned long long totalGlobalMem;  // size_t, which here could not hold it
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, totalConstMem, memPitch;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
  int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, singleToDoublePrecisionPerfRatio;
  int deviceOverlap, asyncEngineCount, concurrentKernels, kernelExecTimeoutEnabled, computeMode, tccDriver;
  int integrated, canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess, pageableMemoryAccess;
  int pciDomainID, pciBusID, pciDeviceID;
};

struct cudaPointerAttributes {
  enum cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

struct cudaMemLocation {
  enum cudaMemLocationType type;
  int id;
};

extern "C" {

/// Gives the number of GPUs that the program can see.
cudaError_t cudaGetDeviceCount(int* count);
/// Gives the current device.
cudaError_t cudaGetDevice(int* device);
/// Makes a GPU current. Allocations, streams, events and launches then belong to it.
cudaError_t cudaSetDevice(int device);
/// Fills in a GPU's name, sizes and limits.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
/// Gives one property of a GPU.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
/// Gives a GPU's address on the PCIe bus, as text.
cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device);
/// Gives the priorities that a stream may have. A lower number is more urgent.
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
/// Waits until every stream of the current device is idle.
cudaError_t cudaDeviceSynchronize();
/// Waits for the current device, and frees all that the program has on it.
cudaError_t cudaDeviceReset();
/// Chooses how the host waits for the current device.
cudaError_t cudaSetDeviceFlags(unsigned flags);
/// Gives the newest CUDA version that the driver supports, as 1000 × major + 10 × minor.
cudaError_t cudaDriverGetVersion(int* version);
/// Gives the version of the runtime API, as 1000 × major + 10 × minor.
cudaError_t cudaRuntimeGetVersion(int* version);

/// Gives the latest error, and clears it. This is how to check a launch.
cudaError_t cudaGetLastError();
/// Gives the latest error, and leaves it set.
cudaError_t cudaPeekAtLastError();
/// Gives an error's name, such as "cudaErrorInvalidValue".
const char* cudaGetErrorName(cudaError_t error);
/// Gives a few words that describe an error.
const char* cudaGetErrorString(cudaError_t error);

/// Allocates memory on the current device. The host cannot touch it.
cudaError_t cudaMalloc(void** pointer, size_t bytes);
/// Allocates pinned host memory, which copies quickly and in the background.
cudaError_t cudaMallocHost(void** pointer, size_t bytes);
/// Allocates pinned host memory, with flags.
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags);
/// Allocates memory that the host and every GPU can use. Its pages move to whoever touches them.
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal);
/// Frees device or managed memory, after waiting for the device.
cudaError_t cudaFree(void* pointer);
/// Frees pinned memory.
cudaError_t cudaFreeHost(void* pointer);
/// Pins host memory that the program already has.
cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags);
/// Undoes cudaHostRegister.
cudaError_t cudaHostUnregister(void* pointer);
/// Gives the pointer by which kernels reach pinned memory.
cudaError_t cudaHostGetDevicePointer(void** devicePointer, void* hostPointer, unsigned flags);
/// Gives the memory of the current device that the program can still allocate, and all that it may use.
cudaError_t cudaMemGetInfo(size_t* free, size_t* total);
/// Tells what kind of memory a pointer points to, and on which device.
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer);
/// Gives the address of a __device__ or __constant__ variable on the current device.
cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
/// Gives the size of a __device__ or __constant__ variable.
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol);

/// Copies in the default stream. The host waits, unless both sides are device memory.
cudaError_t cudaMemcpy(void* destination, const void* source, size_t bytes, cudaMemcpyKind kind);
/// Queues a copy in a stream. It runs in the background only if the host's side is pinned.
cudaError_t cudaMemcpyAsync(void* destination, const void* source, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = 0);
/// Copies between two GPUs, after all the work of both. Without peer access it is staged through the host.
cudaError_t cudaMemcpyPeer(void* destination, int destinationDevice, const void* source, int sourceDevice, size_t bytes);
/// Queues a copy between two GPUs in a stream.
cudaError_t cudaMemcpyPeerAsync(void* destination, int destinationDevice, const void* source, int sourceDevice, size_t bytes, cudaStream_t stream = 0);
/// Copies into a __device__ or __constant__ variable of the current device.
cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice);
/// Copies out of a __device__ or __constant__ variable of the current device.
cudaError_t cudaMemcpyFromSymbol(void* destination, const void* symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost);
/// Queues a copy into a __device__ or __constant__ variable.
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream = 0);
/// Queues a copy out of a __device__ or __constant__ variable.
cudaError_t cudaMemcpyFromSymbolAsync(void* destination, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream = 0);
/// Sets every byte to a value, in the default stream. For device memory the host does not wait.
cudaError_t cudaMemset(void* destination, int value, size_t bytes);
/// Queues the setting of every byte to a value.
cudaError_t cudaMemsetAsync(void* destination, int value, size_t bytes, cudaStream_t stream = 0);

/// Queues the move of managed pages to a GPU, or to cudaCpuDeviceId.
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream = 0);
/// Tells the driver how managed memory will be used.
cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device);

/// Makes a stream on the current device. It takes turns with the default stream.
cudaError_t cudaStreamCreate(cudaStream_t* stream);
/// Makes a stream. With cudaStreamNonBlocking it ignores the default stream.
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
/// Makes a stream with a priority, which the lab accepts and ignores.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority);
/// Gives a stream up. What is queued in it still runs.
cudaError_t cudaStreamDestroy(cudaStream_t stream);
/// Makes the host wait until a stream is idle.
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
/// Gives cudaSuccess if a stream is idle, and cudaErrorNotReady if not.
cudaError_t cudaStreamQuery(cudaStream_t stream);
/// Makes a stream's later work wait for an event's latest record, on any GPU. The host does not wait.
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);

/// Makes an event on the current device.
cudaError_t cudaEventCreate(cudaEvent_t* event);
/// Makes an event. With cudaEventDisableTiming it serves only to order work.
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
/// Gives an event up.
cudaError_t cudaEventDestroy(cudaEvent_t event);
/// Marks the present end of a stream. The event and the stream must belong to one GPU.
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0);
/// Makes the host wait until the stream has reached an event.
cudaError_t cudaEventSynchronize(cudaEvent_t event);
/// Gives cudaSuccess if an event has been reached, and cudaErrorNotReady if not.
cudaError_t cudaEventQuery(cudaEvent_t event);
/// Gives the milliseconds between two events of one GPU. Both must have been reached.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);

/// Tells whether one GPU can be given access to the memory of another.
cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer);
/// Lets the current device reach a peer's memory. It works one way.
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
/// Undoes cudaDeviceEnablePeerAccess.
cudaError_t cudaDeviceDisablePeerAccess(int peer);
/// Gives one property of the path between two GPUs.
cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int source, int destination);

/// Launches a kernel, as <<<grid, block, sharedBytes, stream>>> does.
cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes, cudaStream_t stream);
/// Lets a kernel have more than 48 KiB of dynamic shared memory.
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);

size_t __lanelab_wide_size(unsigned long long bytes);

// Clang turns <<< >>> into a call of this.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = 0);
}

// The C++ API. Each is inlined, so that the compiler sees whether the program uses its result.
#define LANELAB_OVERLOAD static inline __attribute__((always_inline)) cudaError_t

template <class T>
LANELAB_OVERLOAD cudaMalloc(T** pointer, size_t bytes) {
  return cudaMalloc((void**)pointer, bytes);
}
// A size that size_t cannot hold here must not be cut down to one that it can.
template <class T, class Size, std::enable_if_t<std::is_integral_v<Size> && sizeof(Size) == 8, int> = 0>
LANELAB_OVERLOAD cudaMalloc(T** pointer, Size bytes) {
  return cudaMalloc((void**)pointer, __lanelab_wide_size(bytes));
}
template <class T>
LANELAB_OVERLOAD cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}
template <class T>
LANELAB_OVERLOAD cudaMallocHost(T** pointer, size_t bytes) {
  return cudaMallocHost((void**)pointer, bytes);
}
template <class T>
LANELAB_OVERLOAD cudaMallocHost(T** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}
template <class T>
LANELAB_OVERLOAD cudaMallocManaged(T** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)pointer, bytes, flags);
}
template <class T>
LANELAB_OVERLOAD cudaHostGetDevicePointer(T** devicePointer, void* hostPointer, unsigned flags) {
  return cudaHostGetDevicePointer((void**)devicePointer, hostPointer, flags);
}
template <class T>
LANELAB_OVERLOAD cudaGetSymbolAddress(void** pointer, const T& symbol) {
  return cudaGetSymbolAddress(pointer, (const void*)&symbol);
}
template <class T>
LANELAB_OVERLOAD cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return cudaGetSymbolSize(bytes, (const void*)&symbol);
}
template <class T>
LANELAB_OVERLOAD cudaMemcpyToSymbol(const T& symbol, const void* source, size_t bytes, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void*)&symbol, source, bytes, offset, kind);
}
template <class T>
LANELAB_OVERLOAD cudaMemcpyFromSymbol(void* destination, const T& symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(destination, (const void*)&symbol, bytes, offset, kind);
}
template <class T>
LANELAB_OVERLOAD cudaMemcpyToSymbolAsync(const T& symbol, const void* source, size_t bytes, size_t offset = 0,
                                         cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync((const void*)&symbol, source, bytes, offset, kind, stream);
}
template <class T>
LANELAB_OVERLOAD cudaMemcpyFromSymbolAsync(void* destination, const T& symbol, size_t bytes, size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(destination, (const void*)&symbol, bytes, offset, kind, stream);
}
template <class T>
LANELAB_OVERLOAD cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes = 0,
                                  cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void*)kernel, grid, block, arguments, sharedBytes, stream);
}
template <class T>
LANELAB_OVERLOAD cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
LANELAB_OVERLOAD cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }

// CUDA 13 names a place by a cudaMemLocation, where CUDA 12 has a number. Both are accepted.
constexpr int __lanelab_device_at(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeHost ? cudaCpuDeviceId : location.id;
}
LANELAB_OVERLOAD cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned,
                                      cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(pointer, bytes, __lanelab_device_at(location), stream);
}
LANELAB_OVERLOAD cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  return cudaMemAdvise(pointer, bytes, advice, __lanelab_device_at(location));
}
#undef LANELAB_OVERLOAD
