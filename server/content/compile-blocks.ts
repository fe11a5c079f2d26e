import type { RootContent } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import { toString } from 'mdast-util-to-string';
import { blocksOf, type Block, type FactRef, type RunBlock } from '../../labs/lesson/lesson';
import { compileCurve, compilePredict } from '../markdown/guess-directives';
import { citationsIn, prose } from '../markdown/prose';
import { compileRun } from '../markdown/run-directive';
import type { LessonSource } from '../markdown/source';
import { compileWhen } from '../markdown/when-directive';
import type { Question } from '../questions/question';
import { compileQuestion, QUESTION_KINDS } from './compile-question';

/** The directives that make a block, apart from runs and questions. */
const DIRECTIVES = new Map<string, (node: ContainerDirective, source: LessonSource) => Block>([
  ['predict', compilePredict],
  ['curve', compileCurve],
  ['when', compileWhen],
]);

export interface Origin {
  /** As "file:line". */
  where: string;
  /** What it cites and cannot do without, in its key and its replies too. */
  facts: FactRef[];
  /** Where its text first cites each fact, by "run.fact". */
  citedAt: Map<string, string>;
}

export interface CompiledBlocks {
  blocks: Block[];
  questions: Map<string, Question>;
  /** Where each block, other than prose, was written. */
  nodes: Map<Block, RootContent>;
  origins: Map<Block, Origin>;
}

/**
 * Walks a lesson's top level. Whatever is not a block of the lab's own gathers into blocks of prose. Gives undefined if a
 * run has a problem, since all that cites the run would then seem wrong too.
 */
export function compileBlocks(body: RootContent[], source: LessonSource): CompiledBlocks | undefined {
  const compiler = new BlockCompiler(source);
  // Runs come first, since a guess cites a run that stands below it.
  for (const node of body) compiler.compileIfRun(node);
  if (source.problems.length > 0) return undefined;
  for (const node of body) compiler.add(node);
  compiler.endProse();
  return compiler;
}

class BlockCompiler implements CompiledBlocks {
  readonly blocks: Block[] = [];
  readonly questions = new Map<string, Question>();
  readonly nodes = new Map<Block, RootContent>();
  readonly origins = new Map<Block, Origin>();
  /** A run that has a problem has no block. */
  private readonly runs = new Map<RootContent, RunBlock | undefined>();
  private proseNodes: RootContent[] = [];

  constructor(private readonly source: LessonSource) {}

  compileIfRun(node: RootContent): void {
    if (node.type !== 'leafDirective' || node.name !== 'run') return;
    const run = this.source.catchProblem(node, () => compileRun(node, this.source));
    this.runs.set(node, run);
    if (run) this.source.runs.set(run.id, run);
  }

  add(node: RootContent): void {
    const compile = this.compilerFor(node);
    if (!compile) {
      this.proseNodes.push(node);
      return;
    }
    this.endProse();
    const citedBefore = this.source.citations.length;
    const block = this.source.catchProblem(node, compile);
    const cites = this.source.takeCitedRuns();
    if (!block) return;
    if (block.kind !== 'run' && block.kind !== 'heading') block.cites = cites;
    this.push(block, node, citedBefore, [node]);
    this.nodes.set(block, node);
  }

  endProse(): void {
    const [first] = this.proseNodes;
    if (!first) return;
    // `findSlips` can say what is wrong with it.
    const malformed = this.proseNodes.find(
      (node) => node.type === 'paragraph' && /^::/m.test(toString(node)),
    );
    if (malformed) this.source.complain(malformed, 'this is not a well-formed directive');
    const citedBefore = this.source.citations.length;
    const html = prose(this.proseNodes, this.source);
    this.push(
      { kind: 'prose', html, cites: this.source.takeCitedRuns() },
      first,
      citedBefore,
      this.proseNodes,
    );
    this.proseNodes = [];
  }

  private push(block: Block, node: RootContent, citedBefore: number, text: RootContent[]): void {
    const facts = this.source.citations.slice(citedBefore).map(({ fact }) => fact);
    this.blocks.push(block);
    this.origins.set(block, {
      where: this.source.where(node),
      facts,
      citedAt: citationsIn(text, this.source),
    });
  }

  /** Undefined for a node that is prose. */
  private compilerFor(node: RootContent): (() => Block | undefined) | undefined {
    if (this.runs.has(node)) return () => this.runs.get(node);
    if (node.type === 'heading' && node.depth <= 2) {
      const id = `part-${blocksOf(this.blocks, 'heading').length + 1}`;
      return () => ({ kind: 'heading', id, text: toString(node) });
    }
    if (node.type !== 'containerDirective') return undefined;

    const compileDirective = DIRECTIVES.get(node.name);
    if (compileDirective) return () => compileDirective(node, this.source);

    const kind = QUESTION_KINDS.get(node.name);
    if (!kind) return undefined;
    return () => {
      const { block, question } = compileQuestion(kind, node, this.source);
      this.questions.set(block.id, question);
      return block;
    };
  }
}
