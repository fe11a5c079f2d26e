// Picks a program's device code out of its text: what is marked for the device, and the types and constants that it names.
import grammar from 'tree-sitter-cuda/tree-sitter-cuda.wasm?url&inline';
import { Language, Parser, type Node } from 'web-tree-sitter';
import parserWasm from 'web-tree-sitter/web-tree-sitter.wasm?url&inline';

const FOR_DEVICE = /\b__(?:global|device|constant|shared)__\b/;
const WORD = /[A-Za-z_]\w*/g;
const SCOPES = ['namespace_definition', 'linkage_specification'];
const RECORDS = ['struct_specifier', 'class_specifier', 'union_specifier'];
const ALWAYS_KEPT = /^(?:\/\*pragma|using namespace )/;

/** One declaration outside any function or class. */
interface Item {
  /** Without its host-only member functions. */
  text: string;
  names: string[];
  isRoot: boolean;
}

const bytesOf = (dataUrl: string) => Buffer.from(dataUrl.slice(dataUrl.indexOf(',') + 1), 'base64');

async function loadParser(): Promise<Parser> {
  await Parser.init({ wasmBinary: bytesOf(parserWasm) });
  return new Parser().setLanguage(await Language.load(bytesOf(grammar)));
}

let parser: Promise<Parser> | undefined;

const withoutTemplate = (node: Node): Node =>
  node.type === 'template_declaration' ? withoutTemplate(node.lastNamedChild ?? node) : node;

/** The innermost part of a declarator, which is the name, and whether a function is what it names. */
function declared(declarator: Node): { name: string; isFunction: boolean } {
  const inner =
    declarator.childForFieldName('declarator') ??
    (/^(?:reference|parenthesized)_/.test(declarator.type) ? declarator.lastNamedChild : null);
  if (!inner) return { name: declarator.text, isFunction: false };
  const found = declared(inner);
  const isFunction = declarator.type === 'function_declarator' && inner.type !== 'parenthesized_declarator';
  return { name: found.name, isFunction: found.isFunction || isFunction };
}

const declaratorsOf = (node: Node) => node.childrenForFieldName('declarator').map(declared);

/** What comes before a function's body. */
function headOf(node: Node): string {
  const body = node.childForFieldName('body');
  return body ? node.text.slice(0, body.startIndex - node.startIndex) : node.text;
}

function isHostFunction(whole: Node): boolean {
  const node = withoutTemplate(whole.type === 'friend_declaration' ? (whole.lastNamedChild ?? whole) : whole);
  const declaresFunction =
    node.type !== 'type_definition' && declaratorsOf(node).some(({ isFunction }) => isFunction);
  if (node.type !== 'function_definition' && !declaresFunction) return false;
  const head = headOf(node);
  return !FOR_DEVICE.test(head) && !/\bconstexpr\b|= *(?:default|delete)\b/.test(head);
}

function withoutHostMembers(node: Node): string {
  const members = node
    .descendantsOfType(RECORDS)
    .flatMap((record) => record.childForFieldName('body')?.namedChildren ?? []);
  let text = '';
  let next = node.startIndex;
  for (const member of members.filter(isHostFunction).sort((a, b) => a.startIndex - b.startIndex)) {
    if (member.startIndex < next) continue;
    text += node.text.slice(next - node.startIndex, member.startIndex - node.startIndex);
    next = member.endIndex;
  }
  return text + node.text.slice(next - node.startIndex);
}

function namesDeclaredBy(node: Node): string[] {
  const type = node.childForFieldName('type') ?? node;
  const defined = type.childForFieldName('body') ? type : node;
  const names = [
    ...declaratorsOf(node).map(({ name }) => name),
    defined.childForFieldName('name')?.text ?? '',
    ...(type.type === 'enum_specifier' ? type.descendantsOfType('enumerator').map(({ text }) => text) : []),
    node.type === 'using_declaration' ? (node.text.match(WORD)?.at(-1) ?? '') : '',
  ];
  return names.flatMap((name) => name.match(WORD)?.[0] ?? []);
}

function itemOf(whole: Node): Item | undefined {
  if (isHostFunction(whole)) return undefined;
  const node = withoutTemplate(whole);
  const isVariable =
    node.type === 'declaration' && !node.childForFieldName('type')?.childForFieldName('body');
  const head = node.text.split(/[={]/)[0] ?? '';
  if (isVariable && !FOR_DEVICE.test(head) && !/\bconst(?:expr)?\b/.test(head)) return undefined;
  const text = withoutHostMembers(whole);
  const isRecord = RECORDS.includes(node.type);
  const isRoot =
    ALWAYS_KEPT.test(text) ||
    (!isRecord && FOR_DEVICE.test(headOf(node))) ||
    (isRecord && FOR_DEVICE.test(text));
  return { text: whole.type === 'comment' ? text : `${text};`, names: namesDeclaredBy(node), isRoot };
}

/** The opening and the closing of a namespace are items too, and are always kept. */
function itemsIn(scope: Node): Item[] {
  return scope.namedChildren.flatMap((node) => {
    const body = SCOPES.includes(node.type) ? node.childForFieldName('body') : null;
    if (!body) return itemOf(node) ?? [];
    const bracket = (text: string) => ({ text, names: [], isRoot: true });
    const inner =
      body.type === 'declaration_list' ? itemsIn(body) : [itemOf(body)].flatMap((item) => item ?? []);
    return [bracket(`${headOf(node)} {`), ...inner, bracket('}')];
  });
}

/** `alsoNamed` is other text that names what must be kept, such as the arguments of a template kernel. */
export async function deviceCodeIn(text: string, alsoNamed: string): Promise<string> {
  parser ??= loadParser();
  const tree = (await parser).parse(text);
  const items = tree ? itemsIn(tree.rootNode) : [];
  tree?.delete();

  const kept = new Set(items.filter(({ isRoot }) => isRoot));
  const named = new Set<string>();
  function keepWhatIsNamedIn(code: string): void {
    for (const word of code.match(WORD) ?? []) {
      if (named.has(word)) continue;
      named.add(word);
      for (const item of items.filter(({ names }) => names.includes(word))) kept.add(item);
    }
  }
  keepWhatIsNamedIn(alsoNamed);
  // A set's iterator also reaches what is added later.
  for (const item of kept) keepWhatIsNamedIn(item.text);
  return items
    .filter((item) => kept.has(item))
    .map((item) => item.text)
    .join('\n');
}
