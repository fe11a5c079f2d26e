// The calls on streams and events.
import { FLAGS } from '../definition/cuda-constants';
import { LIMITS } from '../definition/limits';
import { callError } from '../definition/problems';
import { formatCount, tooMuchWork } from '../sandbox/work-limits';
import { checkedAddress, giveResult, type Call, type Process, type ProgramEvent } from './process';
import type { Stream } from './streams';

/** cuda_runtime_api.h: cudaStreamLegacy and cudaStreamPerThread. */
const LEGACY = 1;
const PER_THREAD = 2;

export function streamAt({ streams, streamHandles, devices }: Process, handle: number): Stream {
  if (handle === 0 || handle === LEGACY) return streams.defaultOf(devices.current);
  // A program has one thread, so this is one more blocking stream on each device.
  const key = handle === PER_THREAD ? -1 - devices.current.number : handle;
  if (handle === PER_THREAD && !streamHandles.has(key))
    streamHandles.set(key, streams.create(devices.current, 'blocking'));
  const stream = streamHandles.get(key);
  if (!stream)
    throw callError('cudaErrorInvalidResourceHandle', 'that stream was never created, or has been destroyed');
  return stream;
}

function eventAt({ eventHandles }: Process, handle: number): ProgramEvent {
  const event = eventHandles.get(handle);
  if (!event)
    throw callError('cudaErrorInvalidResourceHandle', 'that event was never created, or has been destroyed');
  return event;
}

const createStream: Call = (process, result, flags = FLAGS.cudaStreamDefault) => {
  const { streams, streamHandles, devices, at } = process;
  const handle = process.nextHandle++;
  giveResult(process, result, handle);
  streamHandles.set(
    handle,
    streams.create(devices.current, flags & FLAGS.cudaStreamNonBlocking ? 'non-blocking' : 'blocking', at),
  );
};

const createEvent: Call = (process, result, flags = FLAGS.cudaEventDefault) => {
  const { eventHandles, devices, at } = process;
  if (eventHandles.size >= LIMITS.operations)
    throw tooMuchWork(
      `The program has more than the limit of ${formatCount(LIMITS.operations)} events. Use a few again and again.`,
      at,
    );
  const handle = process.nextHandle++;
  giveResult(process, result, handle);
  eventHandles.set(handle, { device: devices.current, timed: !(flags & FLAGS.cudaEventDisableTiming) });
};

const notReady = () =>
  callError('cudaErrorNotReady', 'the GPU has not reached an event yet. Call cudaEventSynchronize first');

export const STREAM_CALLS: Record<string, Call> = {
  cudaStreamCreate: createStream,
  cudaStreamCreateWithFlags: createStream,
  cudaStreamCreateWithPriority: createStream,

  cudaStreamDestroy(process, handle) {
    if (handle <= PER_THREAD)
      throw callError('cudaErrorInvalidResourceHandle', 'a default stream cannot be destroyed');
    streamAt(process, handle).destroyed = true;
    process.streamHandles.delete(handle);
  },

  cudaStreamSynchronize: (process, handle) => process.waits.forStream(streamAt(process, handle)),

  cudaStreamQuery(process, handle) {
    if (!process.waits.isIdle(streamAt(process, handle))) throw notReady();
  },

  /** A wait for an event that has not been recorded is no wait at all. */
  cudaStreamWaitEvent(process, handle, eventHandle) {
    const stream = streamAt(process, handle);
    const { latest } = eventAt(process, eventHandle);
    if (latest) process.streams.waitForRecord(stream, latest, process.at);
  },

  cudaEventCreate: createEvent,
  cudaEventCreateWithFlags: createEvent,

  cudaEventDestroy(process, handle) {
    eventAt(process, handle);
    process.eventHandles.delete(handle);
  },

  cudaEventRecord(process, eventHandle, handle) {
    const event = eventAt(process, eventHandle);
    const stream = streamAt(process, handle);
    if (event.device !== stream.device) {
      const cause = `the event belongs to ${event.device.name}, and the stream to ${stream.device.name}. Each belongs to the device that was current when it was created`;
      throw callError('cudaErrorInvalidResourceHandle', cause);
    }
    event.latest = process.streams.record(stream, process.at, event.latest?.event);
  },

  cudaEventSynchronize(process, handle) {
    const { latest } = eventAt(process, handle);
    if (latest) process.waits.forRecord(latest);
  },

  cudaEventQuery(process, handle) {
    const { latest } = eventAt(process, handle);
    if (latest && !process.waits.hasReached(latest)) throw notReady();
  },

  cudaEventElapsedTime(process, result, startHandle, endHandle) {
    const { waits, gpus, sandbox } = process;
    const start = eventAt(process, startHandle);
    const end = eventAt(process, endHandle);
    if (!start.timed || !end.timed)
      throw callError('cudaErrorInvalidResourceHandle', 'an event was created with cudaEventDisableTiming');
    if (!start.latest || !end.latest)
      throw callError('cudaErrorInvalidResourceHandle', 'an event was never recorded');
    if (start.device !== end.device)
      throw callError('cudaErrorInvalidResourceHandle', 'the events belong to different devices');
    const reached = waits.hasReached(start.latest) && waits.hasReached(end.latest);
    if (!reached || !start.latest.event || !end.latest.event) throw notReady();
    const microseconds = gpus.runtime.eventElapsedTime(start.latest.event, end.latest.event);
    sandbox.view.setFloat32(checkedAddress(result), microseconds / 1000, true);
  },
};
