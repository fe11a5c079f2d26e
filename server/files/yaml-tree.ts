// One pass over a YAML document, in place of the library's own checks. Those search all the keys for each key, and all
// the aliases for each alias, so their time grows with the square of a file's size.
import {
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  type Alias,
  type Node,
  type Pair,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { formatBytes, KiB } from '../../labs/basics/units';

/** No file of the lab's needs a quarter of this. */
const MAX_DEPTH = 40;
/** What aliases may add to a file, when each is written out. A few lines of them could otherwise fill any memory. */
const MAX_REPEATED_BYTES = 256 * KiB;

export class YamlFault extends Error {
  constructor(
    readonly offset: number,
    message: string,
    /** Whether it could come of text that needed quotes. */
    readonly mayBeText = false,
  ) {
    super(message);
  }
}

export const startOf = (node: unknown) => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
const lengthOf = ({ range }: Node) => (range ? range[1] - range[0] : 0);

/** What starts after `end` is left out, since a syntax error there can make the rest seem nested. */
export function checkDepth(node: unknown, end: number, depth = 0): void {
  if (!isCollection(node) || startOf(node) > end) return;
  if (depth >= MAX_DEPTH)
    throw new YamlFault(startOf(node), `lists and fields may be nested at most ${MAX_DEPTH} deep`);
  for (const item of node.items) {
    for (const child of isPair(item) ? [item.key, item.value] : [item]) checkDepth(child, end, depth + 1);
  }
}

/** All uses of an anchor are one object, so that a number in quotes, once mended, is mended in each. */
function shareValue(node: YAMLMap | YAMLSeq): void {
  const convert = node.toJSON.bind(node) as (...given: unknown[]) => unknown[];
  let value: unknown[] | undefined;
  node.toJSON = (key?: unknown, context?: unknown, asMapToMerge?: unknown) => {
    if (asMapToMerge) return convert(key, context, asMapToMerge);
    value ??= convert(key, context);
    return value;
  };
}

class AliasResolver {
  private readonly anchors = new Map<string, Node>();
  /** Of each anchored node whose end has been reached, with its own aliases written out. */
  private readonly sizes = new Map<Node, number>();
  private repeated = 0;

  resolve(node: unknown): unknown {
    if (isAlias(node)) return this.targetOf(node);
    if (!isNode(node)) return node;
    if (node.anchor) this.anchors.set(node.anchor, node);
    const repeatedBefore = this.repeated;
    if (isCollection(node)) {
      if (node.anchor) shareValue(node);
      const keys = new Set<unknown>();
      node.items = node.items.map((item) =>
        isPair(item) ? this.resolvePair(item, keys) : this.resolve(item),
      );
    }
    if (node.anchor) this.sizes.set(node, lengthOf(node) + this.repeated - repeatedBefore);
    return node;
  }

  private resolvePair(pair: Pair, keys: Set<unknown>): Pair {
    const offset = startOf(pair.key);
    const key = this.resolve(pair.key);
    if (isCollection(key))
      throw new YamlFault(offset, 'a key must be a name, not a list or a set of fields', true);
    const name = isScalar(key) ? key.value : key;
    if (keys.has(name)) throw new YamlFault(offset, `"${String(name)}" is given twice. Keep one`);
    keys.add(name);
    pair.key = key;
    pair.value = this.resolve(pair.value);
    return pair;
  }

  private targetOf(alias: Alias): Node {
    const { source } = alias;
    const target = this.anchors.get(source);
    if (!target) throw new YamlFault(startOf(alias), `*${source} names no &${source} above it`, true);
    const size = this.sizes.get(target);
    if (size === undefined) throw new YamlFault(startOf(alias), `*${source} stands inside what it names`);
    this.repeated += size;
    if (this.repeated > MAX_REPEATED_BYTES) {
      const limit = formatBytes(MAX_REPEATED_BYTES);
      throw new YamlFault(
        startOf(alias),
        `aliases such as *${source} may repeat at most ${limit} of text in all`,
      );
    }
    return target;
  }
}

/** Puts in each alias's place the node that it names, and refuses a key that is given twice. Throws `YamlFault`. */
export const resolveAliases = (root: Node) => void new AliasResolver().resolve(root);
