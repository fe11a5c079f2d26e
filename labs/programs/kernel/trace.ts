// Sums up what a launch did to memory, in the terms by which the simulator times it.
import { range } from '../../basics/lists';
import { sum } from '../../basics/statistics';
import { CACHE_LINE_BYTES, MANAGED_BLOCK_BYTES, WORD, type Memory } from '../../runtime/memory';
import { WARP_SIZE, type KernelTrace } from '../../runtime/program-runtime';
import { ATOMIC, WRITE, writes } from '../definition/layout';
import { ByteSet, CHUNK_BYTES, SECTOR_BYTES } from '../races/byte-set';
import type { BufferUse, SiteUse } from './buffer-use';

const reads = ({ footprint: { mode } }: SiteUse) => mode === ATOMIC || !writes(mode);

/** Managed memory is given block by block, since only the blocks that are touched migrate. */
function piecesOf(memory: Memory, sets: ByteSet[]): Memory[] {
  const start = Math.min(...sets.map((set) => set.start));
  const end = Math.max(...sets.map((set) => set.end));
  if (start >= end) return [];
  if (memory.kind !== 'managed') return [{ ...memory, offset: start, bytes: end - start }];
  const first = Math.floor(start / MANAGED_BLOCK_BYTES);
  return range(Math.ceil(end / MANAGED_BLOCK_BYTES) - first).map((index) => {
    const offset = (first + index) * MANAGED_BLOCK_BYTES;
    return { ...memory, offset, bytes: Math.min(MANAGED_BLOCK_BYTES, memory.bytes - offset) };
  });
}

function sectorBytesIn({ offset, bytes }: Memory, sets: ByteSet[]): number {
  let sectors = 0;
  for (let chunk = Math.floor(offset / CHUNK_BYTES); chunk * CHUNK_BYTES < offset + bytes; chunk++)
    sectors += ByteSet.sectorsInChunk(sets, chunk);
  return sectors * SECTOR_BYTES;
}

function passesOver(memory: Memory, uses: SiteUse[], writing: boolean): KernelTrace['buffers'] {
  const sets = uses.map(({ footprint }) => footprint.bytes);
  const pieces = piecesOf(memory, sets).map((piece) => ({
    memory: piece,
    distinctBytes: sectorBytesIn(piece, sets),
  }));
  const requested = sum(uses.map(({ requestedBytes }) => requestedBytes));
  const repeats = Math.max(1, requested / sum(pieces.map(({ distinctBytes }) => distinctBytes)));
  return pieces
    .filter(({ distinctBytes }) => distinctBytes > 0)
    .map((piece) => ({
      ...piece,
      writes: writing,
      requestedBytes: Math.round(piece.distinctBytes * repeats),
    }));
}

/** A warp whose threads are far apart needs several cache lines for one instruction. */
function extraLines({ accesses, strides, pairs }: SiteUse): number {
  const linesEach = pairs > 0 ? ((strides / pairs) * WARP_SIZE) / CACHE_LINE_BYTES : 1;
  return (Math.max(0, linesEach - 1) * accesses) / WARP_SIZE;
}

/** A warp's integer atomics on one address are combined into one. Those on floats are not. */
function atomicsInTurn({ accesses, requestedBytes, footprint }: SiteUse, onFloats: boolean): number {
  const { mode, bytes, allocation } = footprint;
  if (mode !== ATOMIC || !allocation.memory || bytes.size === 0) return 0;
  const atomics = onFloats ? accesses : Math.max(accesses / WARP_SIZE, requestedBytes / WORD);
  return (
    atomics /
    (sectorBytesIn({ ...allocation.memory, offset: bytes.start, bytes: bytes.end - bytes.start }, [bytes]) /
      SECTOR_BYTES)
  );
}

export function traceOfMemory(buffers: BufferUse[], hasFloatAtomics: boolean) {
  const uses = buffers.flatMap(({ sites }) => [...sites.values()]);
  return {
    buffers: buffers.flatMap(({ allocation: { memory }, sites }) => {
      if (!memory) return [];
      const own = [...sites.values()];
      const writing = own.filter(({ footprint }) => writes(footprint.mode));
      return [...passesOver(memory, own.filter(reads), false), ...passesOver(memory, writing, true)];
    }),
    loads: sum(uses.filter(({ footprint }) => footprint.mode !== WRITE).map(({ accesses }) => accesses)),
    extraLinesRead: sum(uses.filter(({ footprint }) => !writes(footprint.mode)).map(extraLines)),
    extraLinesWritten: sum(uses.filter(({ footprint }) => writes(footprint.mode)).map(extraLines)),
    atomicsInTurn: Math.max(0, ...uses.map((use) => atomicsInTurn(use, hasFloatAtomics))),
  };
}
