export interface Range {
  start: number;
  end: number;
}

/** The addresses that are not in use, in order, with neighbours joined. */
export class FreeRanges {
  private readonly ranges: Range[];

  constructor(whole: Range) {
    this.ranges = [whole];
  }

  /** The lowest that is large enough. */
  take(bytes: number): Range | undefined {
    const index = this.ranges.findIndex(({ start, end }) => end - start >= bytes);
    const range = this.ranges[index];
    if (!range) return undefined;
    const taken = { start: range.start, end: range.start + bytes };
    range.start = taken.end;
    if (range.start === range.end) this.ranges.splice(index, 1);
    return taken;
  }

  giveBack({ start, end }: Range): void {
    const following = this.ranges.findIndex((range) => range.start >= end);
    const index = following < 0 ? this.ranges.length : following;
    const before = this.ranges[index - 1];
    const after = this.ranges[index];
    const joinsBefore = before?.end === start;
    const joinsAfter = after?.start === end;
    const joined = { start: joinsBefore ? before.start : start, end: joinsAfter ? after.end : end };
    this.ranges.splice(joinsBefore ? index - 1 : index, Number(joinsBefore) + Number(joinsAfter), joined);
  }
}
