// A set of a buffer's bytes, as a bit for each. It is kept in chunks, which exist only where it has members.

const CHUNK_SHIFT = 14;
export const CHUNK_BYTES = 1 << CHUNK_SHIFT;

/** One word of bits covers as many bytes as a GPU moves at a time. */
export const SECTOR_BYTES = 32;
const CHUNK_WORDS = CHUNK_BYTES / SECTOR_BYTES;

/** Shared by every set that has a whole chunk, so that a large copy costs next to nothing. */
const FULL = new Int32Array(CHUNK_WORDS).fill(-1);

/** For `length` from 1 to 32. */
export const maskOf = (offset: number, length: number) => (-1 >>> (32 - length)) << (offset & 31);

function countBits(word: number): number {
  let bits = word - ((word >>> 1) & 0x55555555);
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export class ByteSet {
  size = 0;
  /** Every member lies in this stretch. */
  start = 2 ** 31 - 1;
  end = 0;
  private readonly chunks: (Int32Array | undefined)[] = [];

  static of(offset: number, bytes: number): ByteSet {
    const set = new ByteSet();
    set.add(offset, bytes);
    return set;
  }

  add(offset: number, bytes: number): void {
    const end = offset + bytes;
    if (offset < this.start) this.start = offset;
    if (end > this.end) this.end = end;
    for (let next = offset; next < end;) {
      if ((next & (CHUNK_BYTES - 1)) === 0 && end - next >= CHUNK_BYTES) {
        this.addChunk(next >>> CHUNK_SHIFT);
        next += CHUNK_BYTES;
      } else {
        const length = Math.min(end - next, SECTOR_BYTES - (next & 31));
        this.addToSector(next >>> 5, maskOf(next, length));
        next += length;
      }
    }
  }

  /** `bits` has a bit for each byte of the sector, and at least one of them set. */
  addToSector(sector: number, bits: number): void {
    const index = sector >>> (CHUNK_SHIFT - 5);
    const chunk = this.chunks[index] ?? this.newChunk(index);
    const word = sector & (CHUNK_WORDS - 1);
    const before = chunk[word] ?? 0;
    const added = bits & ~before;
    if (added === 0) return;
    chunk[word] = before | added;
    this.size += countBits(added);
    this.start = Math.min(this.start, sector * SECTOR_BYTES + 31 - Math.clz32(added & -added));
    this.end = Math.max(this.end, (sector + 1) * SECTOR_BYTES - Math.clz32(added));
  }

  hasAny(offset: number, bytes: number): boolean {
    const end = Math.min(offset + bytes, this.end);
    for (let next = Math.max(offset, this.start); next < end;) {
      const length = Math.min(end - next, SECTOR_BYTES - (next & 31));
      if (this.sector(next >>> 5) & maskOf(next, length)) return true;
      next += length;
    }
    return false;
  }

  /** The lowest byte that both sets have. */
  firstCommon(other: ByteSet): number | undefined {
    const start = Math.max(this.start, other.start);
    const end = Math.min(this.end, other.end);
    if (start >= end) return undefined;
    for (let index = start >>> CHUNK_SHIFT; index * CHUNK_BYTES < end; index++) {
      const mine = this.chunks[index];
      const theirs = other.chunks[index];
      if (!mine || !theirs) continue;
      for (let word = 0; word < CHUNK_WORDS; word++) {
        const common = (mine[word] ?? 0) & (theirs[word] ?? 0);
        if (common) return index * CHUNK_BYTES + word * SECTOR_BYTES + 31 - Math.clz32(common & -common);
      }
    }
    return undefined;
  }

  covers(other: ByteSet): boolean {
    if (other.start < this.start || other.end > this.end || other.size > this.size) return false;
    if (this.size === this.end - this.start) return true;
    for (let sector = other.start >>> 5; sector * SECTOR_BYTES < other.end; sector++) {
      if (other.sector(sector) & ~this.sector(sector)) return false;
    }
    return true;
  }

  /** Calls `visit` for each unbroken run of members, in order. */
  forEachRun(visit: (offset: number, bytes: number) => void): void {
    let runStart: number | undefined;
    for (let offset = this.start; offset <= this.end;) {
      const word = this.sector(offset >>> 5);
      const member = offset < this.end && (word >>> (offset & 31)) & 1;
      if (member) runStart ??= offset;
      if (!member && runStart !== undefined) {
        visit(runStart, offset - runStart);
        runStart = undefined;
      }
      offset = word === 0 || word === -1 ? (offset | 31) + 1 : offset + 1;
    }
  }

  /** How many sectors of one chunk hold a member of any of the sets. */
  static sectorsInChunk(sets: ByteSet[], index: number): number {
    const chunks = sets.flatMap((set) => (set.chunks[index] ? [set.chunks[index]] : []));
    if (chunks.length === 0) return 0;
    let sectors = 0;
    for (let word = 0; word < CHUNK_WORDS; word++) {
      for (const chunk of chunks) {
        if (chunk[word] === 0) continue;
        sectors++;
        break;
      }
    }
    return sectors;
  }

  private sector(index: number): number {
    return this.chunks[index >>> (CHUNK_SHIFT - 5)]?.[index & (CHUNK_WORDS - 1)] ?? 0;
  }

  private addChunk(index: number): void {
    const chunk = this.chunks[index];
    if (chunk === FULL) return;
    this.size += CHUNK_BYTES - (chunk?.reduce((bits, word) => bits + countBits(word), 0) ?? 0);
    this.setChunk(index, FULL);
  }

  private newChunk(index: number): Int32Array {
    const chunk = new Int32Array(CHUNK_WORDS);
    this.setChunk(index, chunk);
    return chunk;
  }

  /** The list is kept without holes, since JavaScript reads one with holes much more slowly. */
  private setChunk(index: number, chunk: Int32Array): void {
    while (this.chunks.length < index) this.chunks.push(undefined);
    this.chunks[index] = chunk;
  }
}
