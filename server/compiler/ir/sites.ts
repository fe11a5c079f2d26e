// Numbers the places in a program's own files that its traced code reports from.
import type { ProgramSource, Site } from '../../../labs/programs/definition/program';
import type { Position } from './debug-info';

const FIRST_ARGUMENT =
  /\bcuda(?:Malloc\w*|HostAlloc|HostRegister)\s*(?:<[^>]*>)?\(\s*(?:\([^)]*\)|\w+_cast<[^>]*>)?[\s(&]*([^,]*?)[\s)]*,/;
const ASSIGNED = /([\w.[\]>-]+)\s*=[^=;]*$/;
const CONSTRUCTED = /^(\w+)\s*[({]/;

export class Sites {
  readonly list: Site[];
  private readonly lines = new Map<string, string[]>();

  constructor(private readonly source: ProgramSource) {
    this.list = [{ file: source.file, line: 0 }];
  }

  /** Gives 0 for no position. */
  add(position: Position | undefined, details: Omit<Site, 'file' | 'line'> = {}): number {
    if (!position) return 0;
    this.list.push({ file: position.file, line: position.line, ...details });
    return this.list.length - 1;
  }

  /** What the program calls the buffer that it allocates here. It serves only to word messages. */
  bufferNameAt({ file, line, column }: Position, callee: string): string | undefined {
    const text = this.linesOf(file)[line - 1] ?? '';
    const before = text.slice(0, column - 1);
    const after = text.slice(column - 1);
    if (callee.startsWith('cuda')) return FIRST_ARGUMENT.exec(after)?.[1];
    return ASSIGNED.exec(before)?.[1] ?? (/>\s*$/.test(before) ? CONSTRUCTED.exec(after)?.[1] : undefined);
  }

  private linesOf(file: string): string[] {
    const { source } = this;
    const lines =
      this.lines.get(file) ?? (file === source.file ? source.text : (source.headers[file] ?? '')).split('\n');
    this.lines.set(file, lines);
    return lines;
  }
}
