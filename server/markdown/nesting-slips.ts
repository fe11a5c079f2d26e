// Whether each directive is closed, and stands where it may. Markdown runs an unclosed one on into whatever follows.
import type { Roles } from './directive-names';
import { CODE_INDENT, isClosing, partsOf } from './directive-slips';
import type { Line, Slip } from './lesson-lines';

/** A line that opens a directive or, if it has no name, closes one. */
interface Marker {
  line: number;
  indent: number;
  colons: string;
  name: string;
}

const isOneLine = ({ colons }: Marker) => colons === '::';
const shown = ({ colons, name }: Marker) => `"${colons}${name}"`;
const shownWithLine = (marker: Marker) => `the ${shown(marker)} of line ${marker.line}`;

function markersOf(lines: Line[]): Marker[] {
  return lines
    .filter(({ text }) => text.includes('::'))
    .flatMap((line) => {
      const typed = partsOf(line);
      return line.directive || isClosing(typed) ? { ...typed, line: line.number } : [];
    });
}

function neverClosed(block: Marker, next?: Marker): Slip {
  const limit = next ? `, before line ${next.line}` : '';
  return {
    line: block.line,
    message: `the ${shown(block)} that opens here is never closed. Put a line of "${block.colons}" where it ends${limit}`,
  };
}

class Nesting {
  private readonly open: Marker[] = [];
  private lastEnded?: { block: Marker; line: number };
  /** How many closing lines the lesson lacks. This tells a line that is missing from one that is mistyped. */
  private readonly lacking: number;

  constructor(
    private readonly markers: Marker[],
    private readonly roles: Roles,
  ) {
    const closings = markers.filter(({ name }) => !name).length;
    this.lacking = markers.filter((marker) => marker.name && !isOneLine(marker)).length - closings;
  }

  firstSlip(): Slip | undefined {
    for (const marker of this.markers) {
      const slip = marker.name ? this.enter(marker) : this.leave(marker);
      if (slip) return slip;
    }
    const unclosed = this.open.at(-1);
    return unclosed && neverClosed(unclosed);
  }

  private enter(inner: Marker): Slip | undefined {
    const outer = this.open.at(-1);
    if (isOneLine(inner)) this.lastEnded = { block: inner, line: inner.line };
    else this.open.push(inner);
    if (!outer) return this.slipAtTopLevel(inner);

    const fits = this.canHold(outer, inner);
    if (fits && inner.colons.length < outer.colons.length) return undefined;
    if (this.lacking > 0) return neverClosed(outer, inner);
    if (!fits) {
      const cure = `Close that with "${outer.colons}" above this line, or move this out of it`;
      return {
        line: inner.line,
        message: `${shown(inner)} cannot stand inside ${shownWithLine(outer)}. ${cure}`,
      };
    }
    const cure = `Open and close it with "${inner.colons}:"${inner.colons.length > 3 ? ', or give the inner one fewer' : ''}`;
    return {
      line: outer.line,
      message: `this ${shown(outer)} holds ${shownWithLine(inner)}, so it needs more colons than that has. ${cure}`,
    };
  }

  private slipAtTopLevel(marker: Marker): Slip | undefined {
    // With a closing line to spare, it is the question's opening that is missing, and `leave` will say so.
    if (this.roles.get(marker.name) !== 'part' || this.lacking < 0) return undefined;
    return {
      line: marker.line,
      message: `${shown(marker)} is a part of a question. Move it inside one, above the question's closing line`,
    };
  }

  private canHold(outer: Marker, inner: Marker): boolean {
    const role = this.roles.get(inner.name);
    // An unknown name may be a question's, misspelt.
    if (role === 'part') return (this.roles.get(outer.name) ?? 'question') === 'question';
    return role !== 'block' && role !== 'question';
  }

  private leave(closing: Marker): Slip | undefined {
    const block = this.open.pop();
    const { line, colons } = closing;
    if (!block || (colons.length < block.colons.length && this.lacking < 0)) return this.stray(closing);
    if (closing.indent >= block.indent + CODE_INDENT)
      return {
        line,
        message: `this is indented, so it does not close ${shownWithLine(block)}. Remove the indent`,
      };

    const outer = this.open.at(-1);
    const closesOuter = outer && colons.length >= outer.colons.length;
    if (closesOuter && this.lacking > 0) return neverClosed(block, closing);
    if (closesOuter || colons.length < block.colons.length)
      return {
        line,
        message: `to close ${shownWithLine(block)}, write "${block.colons}", with just as many colons`,
      };
    this.lastEnded = { block, line };
    return undefined;
  }

  private stray({ line, colons }: Marker): Slip {
    const last = this.lastEnded;
    const ending =
      last && !isOneLine(last.block) ? `is closed on line ${last.line}` : 'takes no closing line';
    const since = last ? `, since ${shownWithLine(last.block)} ${ending}` : '';
    return {
      line,
      message: `this "${colons}" closes nothing${since}. Remove it, or add the line that opens its block`,
    };
  }
}

/** Only the first, since what follows it cannot be trusted. */
export const nestingSlip = (lines: Line[], roles: Roles) => new Nesting(markersOf(lines), roles).firstSlip();
