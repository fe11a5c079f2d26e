// LLVM IR as clang prints it, parted into functions, blocks and lines. The compiler's version is pinned, and with it
// this format.
import { at } from '../../../labs/basics/lists';

export interface Block {
  label: string;
  /** The last is the terminator. */
  instructions: string[];
}

export interface IrFunction {
  /** Without its @. */
  name: string;
  header: string;
  blocks: Block[];
}

export interface IrModule {
  /** Types, global variables, declarations and attributes, a line each. */
  globals: string[];
  functions: IrFunction[];
  metadata: Map<string, string>;
}

/** A name after its @ or %. */
export const NAME = String.raw`(?:[\w.$-]+|"[^"]*")`;

const SYMBOL = new RegExp(`@(${NAME})`);
const LABEL = new RegExp(`^(${NAME}):`);
const STRING_OR_SYMBOL = new RegExp(`c"[^"]*"|@(${NAME})`, 'g');
const ATTACHMENT = /,? ![a-z][\w.]* !\d+/g;

export const firstSymbol = (line: string) => SYMBOL.exec(line)?.[1] ?? '';

export function parseModule(text: string): IrModule {
  const module: IrModule = { globals: [], functions: [], metadata: new Map() };
  let blocks: Block[] | undefined;
  // A switch is the one instruction that spans lines.
  for (const line of text
    .replace(/\[\n(?: {4}.*\n)* {2}\]/g, (cases) => cases.replace(/\s+/g, ' '))
    .split('\n')) {
    if (line === '' || line.startsWith(';')) continue;
    if (line === '}') {
      blocks = undefined;
    } else if (blocks) {
      addToFunction(blocks, line);
    } else if (line.startsWith('define ')) {
      blocks = [];
      module.functions.push({ name: firstSymbol(line), header: line, blocks });
    } else if (line.startsWith('!')) {
      const equals = line.indexOf(' = ');
      module.metadata.set(line.slice(0, equals), line.slice(equals + 3));
    } else {
      module.globals.push(line);
    }
  }
  return module;
}

function addToFunction(blocks: Block[], line: string): void {
  const label = LABEL.exec(line)?.[1];
  if (label) {
    blocks.push({ label, instructions: [] });
    return;
  }
  if (blocks.length === 0) blocks.push({ label: 'entry', instructions: [] });
  const instruction = line.trim();
  const onlyMetadata = instruction.startsWith('#dbg_') || instruction.includes('(metadata !');
  if (!onlyMetadata) at(blocks, -1).instructions.push(instruction);
}

/** Metadata is left out: it has been read by now, and would only slow the next pass. */
export function printModule({ globals, functions }: IrModule): string {
  const bare = (line: string) =>
    line.includes(' c"') ? line.replace(/, !dbg !\d+$/, '') : line.replace(ATTACHMENT, '');
  const definitions = functions.flatMap(({ header, blocks }) => [
    bare(header),
    ...blocks.flatMap(({ label, instructions }) => [`${label}:`, ...instructions.map(bare)]),
    '}',
  ]);
  return [...globals.map(bare), ...definitions, ''].join('\n');
}

export const instructionsOf = ({ blocks }: IrFunction) => blocks.flatMap(({ instructions }) => instructions);

export function symbolsIn(line: string): string[] {
  return [...line.matchAll(STRING_OR_SYMBOL)].flatMap(([, name]) => name ?? []);
}

/** Replaces each use of a global name that the map has. */
export function replaceSymbols(line: string, replacements: Map<string, string>): string {
  return line.replace(STRING_OR_SYMBOL, (whole, name: string) => replacements.get(name) ?? whole);
}

/** Parts a list at its own commas, and stops at a bracket that closes the list. */
export function splitList(text: string): { items: string[]; rest: string } {
  const items: string[] = [];
  let depth = 0;
  let start = 0;
  let end = text.length;
  for (const { 0: token, index } of text.matchAll(/"[^"]*"|[,()[\]{}<>]/g)) {
    if ('([{<'.includes(token)) depth++;
    if (')]}>'.includes(token)) depth--;
    if (depth < 0) {
      end = index;
      break;
    }
    if (token !== ',' || depth > 0) continue;
    items.push(text.slice(start, index).trim());
    start = index + 1;
  }
  const last = text.slice(start, end).trim();
  return { items: last ? [...items, last] : items, rest: text.slice(end) };
}

/** The parameters in a function's header. */
export function parametersOf({ name, header }: IrFunction): string[] {
  const opening = `@${name}(`;
  return splitList(header.slice(header.indexOf(opening) + opening.length)).items;
}
