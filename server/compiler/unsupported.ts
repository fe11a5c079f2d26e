// Real parts of CUDA and its libraries that the lab lacks. Knowing them tells a missing feature from a typing mistake.

/** A test checks that every function of the runtime API is either declared or matched here. */
const FEATURES: [RegExp, string][] = [
  [/^cuda(?:\w*Graph|\w*NodeParams|MemsetParams|Stream\w*Captur|ThreadExchange|UserObject)/, 'graphs'],
  [
    /^(?:cuda\w*(?:Array|Texture|Surface|Channel|Resource)|tex(?:[123]D|ture)|surf[123]D)/,
    'textures, surfaces and arrays',
  ],
  [
    /^(?:cuda(?:Mem(?:cpy|set)[23]D|Malloc(?:Pitch|3D)|Extent|Pitched|Pos$|Offset3D)|make_cuda)/,
    'pitched memory and copies in two or three dimensions',
  ],
  [
    /^cuda(?:\w*MemPool|(?:Malloc|Free)\w*Async|Mem\w*Batch|MemAccess|MemAllocation|Memcpy(?:With|Flags|Src|Attr))/,
    'memory pools and batches',
  ],
  [/^cuda(?:Ipc|\w*External|\w*NvSci|\w*RDMA|GL)/, 'sharing with other processes and APIs'],
  [
    /^(?:cuda(?:LaunchHostFunc|StreamAddCallback|\w*Notification|AsyncCallback|HostTask|HostFn|Logs)|CUDART_CB)/,
    'callbacks',
  ],
  [
    /^(?:cudaLaunch(?:Cooperative|KernelEx|Config|Attribute)|cudaCluster|cudaCGScope|cooperative_groups)/,
    'cooperative groups and extended launches',
  ],
  [
    /^cuda(?:Occupancy|Func[A-Z]|Kernel|[Ll]ibrary|Jit|DriverEntry|SharedCarveout|Get(?:Func|Kernel|DriverEntry|ExportTable))/,
    'queries and settings of compiled kernels',
  ],
  [
    /^cuda(?:Ctx|DevResource|DevSm|GreenCtx|ExecutionCtx|Choose|Init|SetValid|GetDeviceFlags|Limit|DevAttr|DevP2PAttr|SharedMem|Thread|DevWorkqueue|DeviceNuma|AtomicOperation)/,
    'this setting or query of a device',
  ],
  [
    /^cuda(?:Device(?:[GS]et(?:Limit|\w*Config|By|Host|P2PAtomic|Dev|Exec))|HostGetFlags|MemRange)/,
    'this setting or query of a device',
  ],
  [
    /^cuda(?:Stream(?:Attach|Copy|[GS]et)|EventRecordWithFlags|MemAttachSingle|AccessP|SynchronizationPolicy)/,
    'this setting or query of a stream',
  ],
  [
    /^(?:max(?:Texture|Surface)|(?:texture|surface)\w*Alignment|ECCEnabled|uuid|cooperative\w*Launch|\w*[mM]ultiGpuBoard|\w+Supported$|persistingL2)/,
    'this property of a device',
  ],
  [/^__managed__$/, 'managed variables. Use cudaMallocManaged'],
  [/^(?:cu[A-Z][a-z]|CU[a-z]{4})/, 'the driver API'],
  [
    /^(?:_*half2?|__nv_|__h[a-z]+2?$|__\w*2half|nvcuda|wmma|mma|cuda_(?:fp|bf)\d)/,
    'small floats and tensor cores',
  ],
  [/^__(?:match|reduce)_\w+_sync$|^__(?:shfl(?:_up|_down|_xor)?|any|all|ballot)$/, 'this warp function'],
  [
    /^(?:thrust|cub|cuda|nccl\w*|nvshmem\w*|nvml\w*|npp\w*|cu(?:blas|rand|fft|sparse|solver|dnn|Complex)\w*)$/i,
    'NVIDIA’s libraries',
  ],
  [/^(?:cuda_(?:pipeline|awbarrier|gl_)|nvtx)/, 'this header or function'],
  [/^(?:sys|netdb|windows|pthread|signal|dlfcn)$/, 'the operating system’s own calls'],
  [/^(?:mpi$|MPI_|omp_)/, 'MPI and OpenMP'],
];

/** The feature that a name or a header belongs to, if the lab is known to lack it. */
export function lackedFeature(name: string): string | undefined {
  const stem = name.replace(/[./].*$/, '');
  return FEATURES.find(([pattern]) => pattern.test(stem))?.[1];
}

export const LANGUAGE_HELP = 'The manual’s page on programs lists what there is.';

export const lacks = (name: string, feature: string) =>
  `${name} is real, but the lab does not have ${feature}. ${LANGUAGE_HELP}`;
