// What nvcc includes in every .cu file. These headers are written from CUDA's documentation.
#pragma once

#define __CUDACC__ 1
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12080
#define CUDA_VERSION 12080
#define CUDARTAPI

// NVRTC knows these words itself, so they stay in the text that is made for it.
#ifndef LANELAB_FOR_NVRTC
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)
#define __managed__ _Pragma("GCC error \"use of undeclared identifier '__managed__'\"")
#endif

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include <limits>
#include <type_traits>
#include <version>

// Kernels may call all of the maths library.
#pragma clang force_cuda_host_device begin
#include <math.h>
#include <stdlib.h>

#include <cmath>
#include <cstdlib>
#pragma clang force_cuda_host_device end

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "cuda_runtime_api.h"
#include "device_functions.h"
#include "math_functions.h"
#include "vector_types.h"
