// What a module's debug information says of lines and types.
import { splitList, type IrModule } from './module';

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

export class DebugInfo {
  private readonly nodes = new Map<string, Node>();

  constructor(private readonly metadata: IrModule['metadata']) {}

  node(id = ''): Node {
    const known = this.nodes.get(id);
    if (known) return known;
    const [, kind, fields = ''] = /^(?:distinct )?!(\w+)\((.*)$/.exec(this.metadata.get(id) ?? '') ?? [];
    const node: Node = { kind };
    for (const field of splitList(fields).items) {
      const colon = field.indexOf(': ');
      const value = field.slice(colon + 2);
      node[field.slice(0, colon)] = value.startsWith('"') ? unquote(value) : value;
    }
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
