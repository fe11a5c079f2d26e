// Launches, and the calls that clang generates for kernels and for <<< >>>.
import { at } from '../../basics/lists';
import { formatBytes } from '../../basics/units';
import { WORD } from '../../runtime/memory';
import { volumeOf, type Dim3, type LaunchShape } from '../../runtime/program-runtime';
import { ENUMERATIONS, type DeviceAttribute } from '../definition/cuda-constants';
import { callError } from '../definition/problems';
import type { CompiledKernel } from '../definition/program';
import { layOutShared } from '../kernel/shared-memory';
import { checkedAddress, unsigned, type Call, type Process } from './process';
import { streamAt } from './stream-calls';

const AXES = ['x', 'y', 'z'] as const;
const MOST_IN_BLOCK = {
  x: 'cudaDevAttrMaxBlockDimX',
  y: 'cudaDevAttrMaxBlockDimY',
  z: 'cudaDevAttrMaxBlockDimZ',
} as const;
const MOST_IN_GRID = {
  x: 'cudaDevAttrMaxGridDimX',
  y: 'cudaDevAttrMaxGridDimY',
  z: 'cudaDevAttrMaxGridDimZ',
} as const;
const MAX_NAME_BYTES = 65_536;

function readDim3({ sandbox }: Process, address: number): Dim3 {
  return {
    x: unsigned(sandbox.word(address)),
    y: unsigned(sandbox.word(address + WORD)),
    z: unsigned(sandbox.word(address + 2 * WORD)),
  };
}

function writeDim3({ sandbox }: Process, address: number, size: Dim3): void {
  AXES.forEach((axis, index) => sandbox.setWord(address + index * WORD, size[axis]));
}

function kernelAt({ kernels }: Process, address: number): CompiledKernel {
  const kernel = kernels.get(address);
  if (!kernel) throw callError('cudaErrorInvalidDeviceFunction', 'that is not a __global__ function');
  return kernel;
}

const limitOf = ({ gpus, devices }: Process, name: DeviceAttribute) => gpus.attribute(name, devices.current);
const allowanceKey = ({ devices }: Process, { mangledName }: CompiledKernel) =>
  `${mangledName} ${devices.current.number}`;
const staticSharedBytes = ({ sandbox }: Process, kernel: CompiledKernel) =>
  layOutShared(sandbox.program, kernel, 0).bytes;

function checkShape(
  process: Process,
  kernel: CompiledKernel,
  { grid, block, dynamicSharedBytes }: LaunchShape,
): void {
  const refuse = (cause: string) => callError('cudaErrorInvalidConfiguration', cause);
  if (volumeOf(grid) === 0 || volumeOf(block) === 0)
    throw refuse(
      `it has no ${volumeOf(grid) === 0 ? 'blocks' : 'threads'}. Round a division up, as in (n + threads - 1) / threads`,
    );
  const mostThreads = limitOf(process, 'cudaDevAttrMaxThreadsPerBlock');
  if (volumeOf(block) > mostThreads)
    throw refuse(`a block has ${volumeOf(block)} threads, and the most is ${mostThreads}`);
  for (const axis of AXES) {
    const mostInBlock = limitOf(process, MOST_IN_BLOCK[axis]);
    const mostInGrid = limitOf(process, MOST_IN_GRID[axis]);
    if (block[axis] > mostInBlock)
      throw refuse(`a block is ${block[axis]} long in ${axis}, and the most is ${mostInBlock}`);
    if (grid[axis] > mostInGrid)
      throw refuse(`the grid is ${grid[axis]} long in ${axis}, and the most is ${mostInGrid}`);
  }

  if (dynamicSharedBytes === 0 && kernel.sharedVariables.length === 0) return;
  const usual = limitOf(process, 'cudaDevAttrMaxSharedMemoryPerBlock') - staticSharedBytes(process, kernel);
  const allowed = process.sharedAllowed.get(allowanceKey(process, kernel)) ?? usual;
  if (dynamicSharedBytes > allowed) {
    const cause = `a block asks for ${formatBytes(dynamicSharedBytes - allowed)} more shared memory than it may have. cudaFuncSetAttribute can allow more`;
    throw callError('cudaErrorInvalidValue', cause);
  }
}

export const LAUNCH_CALLS: Record<string, Call> = {
  cudaLaunchKernel(process, address, gridAddress, blockAddress, argumentList, sharedSize, handle) {
    const { sandbox, streams, gpus, devices, at } = process;
    const kernel = kernelAt(process, address);
    const shape = {
      grid: readDim3(process, gridAddress),
      block: readDim3(process, blockAddress),
      dynamicSharedBytes: unsigned(sharedSize),
    };
    checkShape(process, kernel, shape);
    const { grid, block, dynamicSharedBytes } = shape;
    const stream = streamAt(process, handle);
    if (stream.device !== devices.current) {
      const cause = `its stream belongs to ${stream.device.name}, and ${devices.current.name} is current. Call cudaSetDevice first`;
      throw callError('cudaErrorInvalidResourceHandle', cause);
    }
    const args = kernel.parameters.map(({ bytes }, index) => {
      const value = sandbox.word(checkedAddress(argumentList + index * WORD));
      return sandbox.slice(checkedAddress(value, bytes), bytes).slice();
    });
    streams.enqueue(stream, `the kernel ${kernel.name}`, at, (operation) =>
      gpus.launch(operation, { grid, block, dynamicSharedBytes, kernel, args }),
    );
  },

  cudaFuncSetAttribute(process, address, attribute, value) {
    const kernel = kernelAt(process, address);
    const most =
      limitOf(process, 'cudaDevAttrMaxSharedMemoryPerBlockOptin') - staticSharedBytes(process, kernel);
    if (attribute !== ENUMERATIONS.cudaFuncAttribute.cudaFuncAttributeMaxDynamicSharedMemorySize)
      throw callError('cudaErrorInvalidValue', `the lab knows no attribute ${attribute}`);
    if (value < 0 || value > most)
      throw callError('cudaErrorInvalidValue', `this GPU can give the kernel at most ${formatBytes(most)}`);
    process.sharedAllowed.set(allowanceKey(process, kernel), value);
  },
};

/** None of these can fail. */
export const GENERATED_CALLS: Record<string, Call> = {
  __cudaRegisterFatBinary: () => undefined,
  __cudaRegisterFatBinaryEnd: () => undefined,
  __cudaUnregisterFatBinary: () => undefined,

  __cudaRegisterFunction({ sandbox, kernels }, _binary, address, name) {
    const mangledName = sandbox.text(name, MAX_NAME_BYTES);
    const kernel = sandbox.program.kernels.find((candidate) => candidate.mangledName === mangledName);
    if (kernel) kernels.set(address, kernel);
  },

  __cudaRegisterVar({ sandbox, symbols, addresses }, _binary, address, name) {
    const mangledName = sandbox.text(name, MAX_NAME_BYTES);
    const index = sandbox.program.variables.findIndex((variable) => variable.mangledName === mangledName);
    if (index < 0) return;
    symbols.set(address, index);
    addresses.watch(address, at(sandbox.program.variables, index).bytes);
  },

  __cudaPushCallConfiguration(process, grid, block, sharedSize, stream) {
    process.configurations.push({
      grid: readDim3(process, grid),
      block: readDim3(process, block),
      dynamicSharedBytes: sharedSize,
      stream,
      site: process.sandbox.site(),
    });
  },

  __cudaPopCallConfiguration(process, grid, block, sharedSize, stream) {
    const configuration = process.configurations.pop();
    if (!configuration) return;
    writeDim3(process, grid, configuration.grid);
    writeDim3(process, block, configuration.block);
    process.sandbox.setWord(sharedSize, configuration.dynamicSharedBytes);
    process.sandbox.setWord(stream, configuration.stream);
    process.launchedAt = configuration.site;
  },
};
