// NVTX ranges and marks, which go on the timeline.
import { RANGES_LANE } from '../gpus/timeline';
import type { Call, Process } from './process';

const MAX_LABEL_BYTES = 80;

function addRange({ timeline, gpus, sandbox }: Process, name: number, range: { end?: number }): void {
  const start = gpus.now();
  timeline.add(() => ({
    lane: RANGES_LANE,
    label: name > 0 ? sandbox.text(name, MAX_LABEL_BYTES) : '',
    kind: 'call',
    at: sandbox.site(),
    times: () => ({ start, end: range.end ?? gpus.now() }),
  }));
}

export const RANGE_CALLS: Record<string, Call<number>> = {
  nvtxRangePushA(process, name) {
    const range = {};
    addRange(process, name, range);
    process.openRanges.push(range);
    return process.openRanges.length - 1;
  },

  nvtxRangePop({ openRanges, gpus }) {
    const range = openRanges.pop();
    if (!range) return -1;
    range.end = gpus.now();
    return openRanges.length;
  },

  nvtxMarkA(process, name) {
    addRange(process, name, { end: process.gpus.now() });
    return 0;
  },
};
