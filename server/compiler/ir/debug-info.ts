// What a module's debug information says of lines and types.
import { splitList } from './ir-module';

/** A node's fields, and its kind, such as DILocation, under `kind`. */
export type Node = Partial<Record<string, string>>;

export interface Position {
  file: string;
  line: number;
  column: number;
}

/** The lab's headers and the standard library are at absolute paths, and a program's own files are not. */
const isOwnFile = (file: string) => file !== '' && !file.startsWith('/') && !file.startsWith('<');

const TRANSPARENT = /typedef|const_type|volatile_type|restrict_type|enumeration_type|member|inheritance/;

/** IR writes other bytes as \XX. */
const unquote = (text: string) =>
  decodeURIComponent(text.slice(1, -1).replaceAll('%', '%25').replaceAll('\\', '%'));

function parseField(field: string): [string, string] {
  const colon = field.indexOf(': ');
  const value = field.slice(colon + 2);
  return [field.slice(0, colon), value.startsWith('"') ? unquote(value) : value];
}

function parseNode(text: string): Node {
  const match = /^(?:distinct )?!(\w+)\((.*)$/.exec(text);
  return { kind: match?.[1], ...Object.fromEntries(splitList(match?.[2] ?? '').items.map(parseField)) };
}

export class DebugInfo {
  private readonly nodes = new Map<string, Node>();

  constructor(private readonly metadata: Map<string, string>) {}

  node(id = ''): Node {
    const node = this.nodes.get(id) ?? parseNode(this.metadata.get(id) ?? '');
    this.nodes.set(id, node);
    return node;
  }

  list(id = ''): Node[] {
    return splitList(this.metadata.get(id)?.replace(/^(?:distinct )?!\{/, '') ?? '').items.map((item) =>
      this.node(item),
    );
  }

  /** The node that a line of IR names with !dbg. */
  attachedTo(line: string): Node {
    return this.node(/!dbg (!\d+)/.exec(line)?.[1]);
  }

  /** For a node that has a file and a line of its own. */
  declarationOf({ file, line }: Node): Position | undefined {
    const name = this.node(file).filename ?? '';
    if (!isOwnFile(name) || !Number(line)) return undefined;
    return { file: name.replace(/^(\.\/)+/, ''), line: Number(line), column: 1 };
  }

  /** The innermost place in the program's own files that an instruction came from. */
  positionOf(instruction: string): Position | undefined {
    for (
      let location = this.attachedTo(instruction);
      location.kind;
      location = this.node(location.inlinedAt)
    ) {
      const position = this.declarationOf({ file: this.node(location.scope).file, line: location.line });
      if (position) return { ...position, column: Number(location.column ?? 1) };
    }
    return undefined;
  }

  /** A type without its typedefs and qualifiers. An enumeration gives its integer, and a member its type. */
  resolve(type: Node): Node {
    let resolved = type;
    while (TRANSPARENT.test(resolved.tag ?? '') && (resolved.baseType || !resolved.size))
      resolved = this.node(resolved.baseType);
    return resolved;
  }

  bytesOf(type: Node): number {
    return Number(this.resolve(type).size ?? 0) / 8;
  }

  /** The types that a struct or an array is made of. */
  partsOf(type: Node): Node[] {
    if (type.tag === 'DW_TAG_array_type') return [this.node(type.baseType)];
    return this.list(type.elements).filter(
      ({ tag, flags }) => /member|inheritance/.test(tag ?? '') && !flags?.includes('DIFlagStaticMember'),
    );
  }
}
