// Random programs of streams, events, copies and kernels, on two GPUs. Each step is one line of CUDA.
import fc from 'fast-check';

/** For each of two GPUs: its default stream, two that block, and one that does not. */
export const STREAMS = [0, 1].flatMap((gpu) =>
  ['default', 'blocking', 'blocking', 'apart'].map((kind) => ({ gpu, kind })),
);
export const EVENTS = [0, 0, 1, 1];
/** The GPU that holds each buffer. The last is pinned. */
export const BUFFERS = [0, 0, 1, 1, undefined];
export const PINNED = 4;
const WORDS = 12;

const indexOf = (list) => fc.nat(list.length - 1);
const stream = indexOf(STREAMS);
const first = fc.nat(WORDS - 4);
const words = fc.integer({ min: 1, max: 4 });
const twoBuffers = fc.tuple(indexOf(BUFFERS), indexOf(BUFFERS)).filter(([to, from]) => to !== from);
const transfer = { stream, buffers: twoBuffers, firsts: fc.tuple(first, first), words };

const reachable = (step) =>
  step.buffers.every((buffer) => [undefined, STREAMS[step.stream].gpu].includes(BUFFERS[buffer]));
const kind = (name, fields) => fc.record({ kind: fc.constant(name), ...fields });
const record = kind('record', { stream, event: indexOf(EVENTS) }).filter(
  (step) => EVENTS[step.event] === STREAMS[step.stream].gpu,
);

const single = fc.oneof(
  { weight: 5, arbitrary: kind('copy', transfer) },
  { weight: 2, arbitrary: kind('kernel', transfer).filter(reachable) },
  kind('blocking copy', transfer).filter((step) => STREAMS[step.stream].kind === 'default'),
  kind('set', { stream, buffer: indexOf(BUFFERS), first, words }).filter(
    (step) => BUFFERS[step.buffer] === STREAMS[step.stream].gpu,
  ),
  kind('host', { first, writes: fc.boolean() }),
  record,
  kind('wait', { stream, event: indexOf(EVENTS) }),
  kind('sync stream', { stream }),
  kind('sync event', { event: indexOf(EVENTS) }),
  kind('sync device', { gpu: fc.nat(1) }),
);

/** Chance alone would seldom put a wait after its record. */
const recordAndWait = fc
  .tuple(record, stream)
  .map(([step, waiter]) => [step, { kind: 'wait', stream: waiter, event: step.event }]);

export const programs = fc
  .array(fc.oneof({ weight: 2, arbitrary: single.map((step) => [step]) }, recordAndWait), {
    minLength: 8,
    maxLength: 26,
    size: 'max',
  })
  .map((groups) => groups.flat());

function lineFor(step) {
  const handle = `stream[${step.stream}]`;
  const choose = `cudaSetDevice(${step.gpu ?? STREAMS[step.stream]?.gpu ?? 0});`;
  const pointers = step.buffers?.map((buffer, side) => `buffer[${buffer}] + ${step.firsts[side]}`).join(', ');
  const calls = {
    copy: `cudaMemcpyAsync(${pointers}, ${4 * step.words}, cudaMemcpyDefault, ${handle});`,
    'blocking copy': `cudaMemcpy(${pointers}, ${4 * step.words}, cudaMemcpyDefault);`,
    kernel: `move<<<1, ${step.words}, 0, ${handle}>>>(${pointers});`,
    set: `cudaMemsetAsync(buffer[${step.buffer}] + ${step.first}, 0, ${4 * step.words}, ${handle});`,
    host: step.writes ? `buffer[${PINNED}][${step.first}] = 1;` : `sink = buffer[${PINNED}][${step.first}];`,
    record: `cudaEventRecord(event[${step.event}], ${handle});`,
    wait: `cudaStreamWaitEvent(${handle}, event[${step.event}]);`,
    'sync stream': `cudaStreamSynchronize(${handle});`,
    'sync event': `cudaEventSynchronize(event[${step.event}]);`,
    'sync device': 'cudaDeviceSynchronize();',
  };
  return `${choose} ${calls[step.kind]}`;
}

const SET_UP = [
  ...STREAMS.map(({ gpu, kind }, index) =>
    kind === 'default'
      ? ''
      : `cudaSetDevice(${gpu}); cudaStreamCreateWithFlags(&stream[${index}], ${kind === 'apart' ? 'cudaStreamNonBlocking' : 0});`,
  ),
  ...EVENTS.map((gpu, index) => `cudaSetDevice(${gpu}); cudaEventCreate(&event[${index}]);`),
  ...BUFFERS.map((gpu, index) =>
    gpu === undefined
      ? `cudaMallocHost(&buffer[${index}], ${4 * WORDS});`
      : `cudaSetDevice(${gpu}); cudaMalloc(&buffer[${index}], ${4 * WORDS}); cudaMemset(buffer[${index}], 0, ${4 * WORDS}); cudaDeviceSynchronize();`,
  ),
];

/** One file for many programs, since compiling takes longer than running. Its argument picks one. */
export function sourceOf(samples) {
  const lines = [
    '__global__ void move(int* to, const int* from) { to[threadIdx.x] = from[threadIdx.x]; }',
    `cudaStream_t stream[${STREAMS.length}]; cudaEvent_t event[${EVENTS.length}]; int* buffer[${BUFFERS.length}]; volatile int sink;`,
  ];
  const firstLines = samples.map((steps, index) => {
    const firstLine = lines.length + 2;
    lines.push(
      `__attribute__((noinline)) void program${index}() {`,
      ...steps.map(lineFor),
      'cudaSetDevice(0); }',
    );
    return firstLine;
  });
  const table = samples.map((_, index) => `program${index}`).join(', ');
  lines.push(
    `void (*programs[])() = {${table}};`,
    'int main(int, char** argv) {',
    ...SET_UP,
    'programs[atoi(argv[1])]();',
    '}',
  );
  return { text: lines.join('\n'), firstLines, lines };
}
