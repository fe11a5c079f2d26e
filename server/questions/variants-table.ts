// A question's :::variants part: a table whose header names values, and whose first row is the question as written.
import type { Nodes, Parents, PhrasingContent, RootContent, Table, TableCell, TableRow, Text } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import { toString } from 'mdast-util-to-string';
import { unknownName } from '../../labs/basics/errors';
import { at } from '../../labs/basics/lists';
import { isContainer } from '../markdown/parse';
import { problemAt, type LessonSource } from '../markdown/source';

/** Every row is compiled whenever the lesson is loaded. */
const MAX_ROWS = 50;

const NAME = /^[a-z][a-z\d]*$/i;
const CITED_IN_TEXT = /\{\{\s*variant\.(\w+)\s*\}\}/g;
const CITED_IN_ATTRIBUTE = /^variant\.(\w+)$/;

export interface Row {
  node: TableRow;
  cells: Map<string, TableCell>;
}

export interface VariantsTable {
  names: string[];
  rows: Row[];
}

/** Takes the part out of the question, if it has one. */
export function takeVariantsTable(question: ContainerDirective): VariantsTable | undefined {
  const [part, second] = question.children.filter((child) => isContainer(child, 'variants'));
  if (!part) return undefined;
  if (second) throw problemAt(second, 'a question can have only one :::variants part');
  question.children = question.children.filter((child) => child !== part);

  const [table, ...others] = part.children;
  if (table?.type !== 'table' || others.length > 0) {
    throw problemAt(
      part,
      ':::variants holds one table and nothing else. The "|---|" line under its header needs as many cells as the header',
    );
  }
  const names = readNames(table);
  const body = table.children.slice(1);
  if (body.length < 2 || body.length > MAX_ROWS)
    throw problemAt(table, `a table of variants needs 2 to ${MAX_ROWS} rows, and this has ${body.length}`);
  return { names, rows: body.map((row) => readRow(row, names)) };
}

function readNames(table: Table): string[] {
  const names = at(table.children, 0).children.map((cell) => toString(cell));
  const badName = names.find((name) => !NAME.test(name));
  if (badName !== undefined)
    throw problemAt(
      table,
      `"${badName}" cannot name a column. Use one word of letters and digits, such as "size"`,
    );
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw problemAt(table, `the table of variants has two columns called "${repeated}"`);
  return names;
}

function readRow(node: TableRow, names: string[]): Row {
  const { length } = node.children;
  if (length !== names.length)
    throw problemAt(node, `the header has ${names.length} cells, and this row has ${length}`);
  return { node, cells: new Map(node.children.map((cell, column) => [at(names, column), cell])) };
}

/** Neighbouring pieces of text become one, so that a row's text is set just as if it had been typed in place. */
function joinTexts(nodes: PhrasingContent[]): PhrasingContent[] {
  const joined: PhrasingContent[] = [];
  for (const node of nodes) {
    const last = joined.at(-1);
    if (last?.type === 'text' && node.type === 'text') last.value += node.value;
    else joined.push(node);
  }
  return joined;
}

/** Puts one row's values wherever a question cites them. */
class RowFiller {
  constructor(
    private readonly row: Row,
    private readonly lessonText: string,
  ) {}

  fill(node: Nodes): void {
    if (node.type === 'containerDirective' || node.type === 'leafDirective') this.fillAttributes(node);
    if ('children' in node) this.fillChildren(node);
    else if ('value' in node) this.fillLiteral(node);
  }

  private fillAttributes(node: Extract<Nodes, { type: 'containerDirective' | 'leafDirective' }>): void {
    const attributes = node.attributes ?? {};
    for (const [attribute, value] of Object.entries(attributes)) {
      const name = CITED_IN_ATTRIBUTE.exec(value ?? '')?.[1];
      if (value) attributes[attribute] = name ? this.asTyped(name, node) : this.filledAsTyped(value, node);
    }
  }

  private fillChildren(parent: Parents): void {
    const children: RootContent[] = parent.children;
    const filled = children.flatMap((child): RootContent[] => {
      if (child.type === 'text') return this.filledText(child);
      this.fill(child);
      return [child];
    });
    children.splice(0, children.length, ...filled);
  }

  /** In text, a cell keeps its Markdown. An empty one takes away the space before it. */
  private filledText(text: Text): PhrasingContent[] {
    const pieces = text.value.split(CITED_IN_TEXT);
    const filled: PhrasingContent[] = [];
    for (let index = 0; index < pieces.length; index += 2) {
      const before = pieces[index] ?? '';
      const name = pieces[index + 1];
      const cell = name === undefined ? undefined : this.cell(name, text);
      filled.push({ ...text, value: cell?.children.length === 0 ? before.trimEnd() : before });
      filled.push(...structuredClone(cell?.children ?? []));
    }
    return joinTexts(filled);
  }

  /** Code and formulas. A formula has a second copy of its text, ready for the HTML. */
  private fillLiteral(node: Nodes & { value: string }): void {
    const filled = this.filledAsTyped(node.value, node);
    if (filled === node.value) return;
    node.value = filled;
    const [held] = node.data?.hChildren ?? [];
    const copy = held?.type === 'element' ? held.children[0] : held;
    if (copy?.type === 'text') copy.value = filled;
  }

  private filledAsTyped(text: string, citing: Nodes): string {
    return text.replace(CITED_IN_TEXT, (_, name: string) => this.asTyped(name, citing));
  }

  private asTyped(name: string, citing: Nodes): string {
    const { children } = this.cell(name, citing);
    const start = children[0]?.position?.start.offset ?? 0;
    return this.lessonText.slice(start, children.at(-1)?.position?.end.offset ?? start);
  }

  private cell(name: string, citing: Nodes): TableCell {
    const { cells } = this.row;
    const cell = cells.get(name);
    if (!cell) throw problemAt(citing, unknownName('column of variants', name, cells.keys()).message);
    return cell;
  }
}

/** Rewrites the question in place. */
export function fillIn(question: ContainerDirective, row: Row, source: LessonSource): void {
  new RowFiller(row, source.text).fill(question);
}
