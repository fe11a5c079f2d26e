// The runtime API's enumerations. The compiler declares them from these tables, and a test compares each value with
// NVIDIA's headers.

/** Each error's number, and what cudaGetErrorString says of it. */
export const RUNTIME_ERRORS = {
  cudaSuccess: [0, 'no error'],
  cudaErrorInvalidValue: [1, 'invalid argument'],
  cudaErrorMemoryAllocation: [2, 'out of memory'],
  cudaErrorInitializationError: [3, 'initialization error'],
  cudaErrorInvalidConfiguration: [9, 'invalid configuration argument'],
  cudaErrorInvalidSymbol: [13, 'invalid device symbol'],
  cudaErrorInvalidMemcpyDirection: [21, 'invalid copy direction for memcpy'],
  cudaErrorInsufficientDriver: [35, 'CUDA driver version is insufficient for CUDA runtime version'],
  cudaErrorDevicesUnavailable: [46, 'CUDA-capable device(s) is/are busy or unavailable'],
  cudaErrorInvalidDeviceFunction: [98, 'invalid device function'],
  cudaErrorNoDevice: [100, 'no CUDA-capable device is detected'],
  cudaErrorInvalidDevice: [101, 'invalid device ordinal'],
  cudaErrorDeviceUninitialized: [201, 'invalid device context'],
  cudaErrorMapBufferObjectFailed: [205, 'mapping of buffer object failed'],
  cudaErrorNoKernelImageForDevice: [209, 'no kernel image is available for execution on the device'],
  cudaErrorPeerAccessUnsupported: [217, 'peer access is not supported between these two devices'],
  cudaErrorInvalidResourceHandle: [400, 'invalid resource handle'],
  cudaErrorNotReady: [600, 'device not ready'],
  cudaErrorIllegalAddress: [700, 'an illegal memory access was encountered'],
  cudaErrorLaunchOutOfResources: [701, 'too many resources requested for launch'],
  cudaErrorLaunchTimeout: [702, 'the launch timed out and was terminated'],
  cudaErrorPeerAccessAlreadyEnabled: [704, 'peer access is already enabled'],
  cudaErrorPeerAccessNotEnabled: [705, 'peer access has not been enabled'],
  cudaErrorAssert: [710, 'device-side assert triggered'],
  cudaErrorTooManyPeers: [711, 'peer mapping resources exhausted'],
  cudaErrorHostMemoryAlreadyRegistered: [712, 'part or all of the requested memory range is already mapped'],
  cudaErrorHostMemoryNotRegistered: [713, 'pointer does not correspond to a registered memory region'],
  cudaErrorMisalignedAddress: [716, 'misaligned address'],
  cudaErrorLaunchFailure: [719, 'unspecified launch failure'],
  cudaErrorNotSupported: [801, 'operation not supported'],
  cudaErrorUnknown: [999, 'unknown error'],
} as const;

export type RuntimeErrorName = keyof typeof RUNTIME_ERRORS;

export const errorCode = (name: RuntimeErrorName): number => RUNTIME_ERRORS[name][0];

export function describeError(code: number): { name: string; text: string } {
  const found = Object.entries(RUNTIME_ERRORS).find(([, [number]]) => number === code);
  const unknown = 'unrecognized error code';
  return { name: found?.[0] ?? unknown, text: found?.[1][1] ?? unknown };
}

/** The driver numbers its attributes alike. */
export const DEVICE_ATTRIBUTES = {
  cudaDevAttrMaxThreadsPerBlock: 1,
  cudaDevAttrMaxBlockDimX: 2,
  cudaDevAttrMaxBlockDimY: 3,
  cudaDevAttrMaxBlockDimZ: 4,
  cudaDevAttrMaxGridDimX: 5,
  cudaDevAttrMaxGridDimY: 6,
  cudaDevAttrMaxGridDimZ: 7,
  cudaDevAttrMaxSharedMemoryPerBlock: 8,
  cudaDevAttrTotalConstantMemory: 9,
  cudaDevAttrWarpSize: 10,
  cudaDevAttrMaxPitch: 11,
  cudaDevAttrMaxRegistersPerBlock: 12,
  cudaDevAttrClockRate: 13,
  cudaDevAttrGpuOverlap: 15,
  cudaDevAttrMultiProcessorCount: 16,
  cudaDevAttrKernelExecTimeout: 17,
  cudaDevAttrIntegrated: 18,
  cudaDevAttrCanMapHostMemory: 19,
  cudaDevAttrComputeMode: 20,
  cudaDevAttrConcurrentKernels: 31,
  cudaDevAttrPciBusId: 33,
  cudaDevAttrPciDeviceId: 34,
  cudaDevAttrTccDriver: 35,
  cudaDevAttrMemoryClockRate: 36,
  cudaDevAttrGlobalMemoryBusWidth: 37,
  cudaDevAttrL2CacheSize: 38,
  cudaDevAttrMaxThreadsPerMultiProcessor: 39,
  cudaDevAttrAsyncEngineCount: 40,
  cudaDevAttrUnifiedAddressing: 41,
  cudaDevAttrPciDomainId: 50,
  cudaDevAttrComputeCapabilityMajor: 75,
  cudaDevAttrComputeCapabilityMinor: 76,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor: 81,
  cudaDevAttrMaxRegistersPerMultiprocessor: 82,
  cudaDevAttrManagedMemory: 83,
  cudaDevAttrSingleToDoublePrecisionPerfRatio: 87,
  cudaDevAttrPageableMemoryAccess: 88,
  cudaDevAttrConcurrentManagedAccess: 89,
  cudaDevAttrMaxSharedMemoryPerBlockOptin: 97,
  cudaDevAttrMaxBlocksPerMultiprocessor: 106,
} as const;

export type DeviceAttribute = keyof typeof DEVICE_ATTRIBUTES;

export const ENUMERATIONS = {
  cudaError: Object.fromEntries(Object.entries(RUNTIME_ERRORS).map(([name, [code]]) => [name, code])),
  cudaDeviceAttr: DEVICE_ATTRIBUTES,
  cudaMemcpyKind: {
    cudaMemcpyHostToHost: 0,
    cudaMemcpyHostToDevice: 1,
    cudaMemcpyDeviceToHost: 2,
    cudaMemcpyDeviceToDevice: 3,
    cudaMemcpyDefault: 4,
  },
  cudaMemoryType: {
    cudaMemoryTypeUnregistered: 0,
    cudaMemoryTypeHost: 1,
    cudaMemoryTypeDevice: 2,
    cudaMemoryTypeManaged: 3,
  },
  cudaMemoryAdvise: {
    cudaMemAdviseSetReadMostly: 1,
    cudaMemAdviseUnsetReadMostly: 2,
    cudaMemAdviseSetPreferredLocation: 3,
    cudaMemAdviseUnsetPreferredLocation: 4,
    cudaMemAdviseSetAccessedBy: 5,
    cudaMemAdviseUnsetAccessedBy: 6,
  },
  cudaMemLocationType: { cudaMemLocationTypeDevice: 1, cudaMemLocationTypeHost: 2 },
  cudaDeviceP2PAttr: {
    cudaDevP2PAttrPerformanceRank: 1,
    cudaDevP2PAttrAccessSupported: 2,
    cudaDevP2PAttrNativeAtomicSupported: 3,
  },
  cudaComputeMode: {
    cudaComputeModeDefault: 0,
    cudaComputeModeExclusive: 1,
    cudaComputeModeProhibited: 2,
    cudaComputeModeExclusiveProcess: 3,
  },
  cudaFuncAttribute: { cudaFuncAttributeMaxDynamicSharedMemorySize: 8 },
} as const;

/** What NVIDIA's headers give as macros. */
export const FLAGS = {
  cudaHostAllocDefault: 0,
  cudaHostAllocPortable: 1,
  cudaHostAllocMapped: 2,
  cudaHostAllocWriteCombined: 4,
  cudaHostRegisterDefault: 0,
  cudaHostRegisterPortable: 1,
  cudaHostRegisterMapped: 2,
  cudaStreamDefault: 0,
  cudaStreamNonBlocking: 1,
  cudaEventDefault: 0,
  cudaEventBlockingSync: 1,
  cudaEventDisableTiming: 2,
  cudaEventWaitDefault: 0,
  cudaDeviceScheduleAuto: 0,
  cudaDeviceScheduleSpin: 1,
  cudaDeviceScheduleYield: 2,
  cudaDeviceScheduleBlockingSync: 4,
  cudaDeviceMapHost: 8,
  cudaMemAttachGlobal: 1,
  cudaMemAttachHost: 2,
  cudaCpuDeviceId: -1,
  cudaInvalidDeviceId: -2,
} as const;

/** include/cuda_runtime.h: CUDART_VERSION. */
export const RUNTIME_VERSION = 12_080;
