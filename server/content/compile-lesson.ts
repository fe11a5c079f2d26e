import type { RootContent } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import { toString } from 'mdast-util-to-string';
import { z } from 'zod';
import { slug } from '../../labs/basics/schemas';
import { anyExperiment } from '../../labs/browser/experiments';
import {
  blocksOf,
  isStep,
  outcomesWithText,
  type Block,
  type Html,
  type Lesson,
} from '../../labs/lesson/lesson';
import { ContentError } from '../files/read-text';
import { parseYaml } from '../files/yaml';
import { compileCurve, compilePredict, compileRun, compileWhen } from '../markdown/directives';
import { parseMarkdown } from '../markdown/parse';
import { prose } from '../markdown/prose';
import { LessonSource, type LessonContext } from '../markdown/source';
import type { Key } from '../questions/keys';
import { compileQuestion, QUESTION_KINDS } from '../questions/questions';

const frontMatter = z.strictObject({
  version: z.literal(1, 'this lab reads lessons of "version: 1"'),
  title: z.string().min(1),
  summary: z.string().min(1),
  module: slug.default('more'),
  order: z.number().default(0),
  minutes: z.int().min(1).max(240),
  objectives: z.array(z.string()).min(1),
  hideFindings: z.boolean().optional(),
});

export interface CompiledLesson {
  lesson: Lesson;
  order: number;
  keys: Map<string, Key>;
  notes: Html;
  citations: LessonSource['citations'];
}

const isContainer = (node: RootContent, name: string): node is ContainerDirective =>
  node.type === 'containerDirective' && node.name === name;

/** Walks a lesson's top level. Whatever is not a block of the lab's own gathers into runs of prose. */
class BlockWriter {
  readonly blocks: Block[] = [];
  readonly keys = new Map<string, Key>();
  readonly nodes = new Map<Block, RootContent>();
  private pending: RootContent[] = [];

  constructor(
    private readonly source: LessonSource,
    body: RootContent[],
  ) {
    // Runs come first, since a guess cites a run that stands below it.
    const runs = new Map<RootContent, Block | undefined>();
    for (const node of body) {
      if (node.type !== 'leafDirective' || node.name !== 'run') continue;
      const run = source.attempt(node, () => compileRun(node, source));
      runs.set(node, run);
      if (run) source.runs.set(run.id, run);
    }
    for (const node of body) {
      const compile = runs.has(node) ? () => runs.get(node) : this.compilerFor(node);
      if (compile) this.add(node, compile);
      else this.pending.push(node);
    }
    this.flush();
  }

  private compilerFor(node: RootContent): (() => Block) | undefined {
    const { source } = this;
    if (node.type === 'heading' && node.depth <= 2) {
      return () => ({
        kind: 'heading',
        id: `part-${blocksOf(this.blocks, 'heading').length + 1}`,
        text: toString(node),
      });
    }
    if (node.type !== 'containerDirective') return undefined;
    if (node.name === 'predict') return () => compilePredict(node, source);
    if (node.name === 'curve') return () => compileCurve(node, source);
    if (node.name === 'when') return () => compileWhen(node, source);
    const kind = QUESTION_KINDS.get(node.name);
    if (!kind) return undefined;
    return () => {
      const { block, key } = compileQuestion(kind, node, source);
      this.keys.set(block.id, key);
      return block;
    };
  }

  private add(node: RootContent, compile: () => Block | undefined): void {
    this.flush();
    const block = this.source.attempt(node, compile);
    if (!block) return;
    this.blocks.push(block);
    this.nodes.set(block, node);
  }

  private flush(): void {
    const stray = this.pending.find((node) => node.type === 'paragraph' && /^::/m.test(toString(node)));
    if (stray)
      this.source.complain(
        stray,
        'this is not a well-formed directive; one that holds others needs more colons than they have',
      );
    if (this.pending.length > 0) this.blocks.push({ kind: 'prose', html: prose(this.pending, this.source) });
    this.pending = [];
  }
}

/** What only the whole lesson can show: repeated ids, a guess after its run, an outcome with no text. */
function checkWhole({ blocks, nodes }: BlockWriter, source: LessonSource): void {
  const seen = new Set<string>();

  for (const [block, node] of nodes) {
    if (!isStep(block)) continue;
    if (seen.has(block.id)) source.complain(node, `the id "${block.id}" is used twice`);
    seen.add(block.id);
    if (block.kind === 'predict' && seen.has(block.fact.of))
      source.complain(node, 'a guess must come before its run');
    // With fixed parameters on a fixed machine, `lanelab check` finds the outcomes by simulating them.
    if (block.kind !== 'run' || (block.fixed && block.adjust.length === 0)) continue;
    const experiment = anyExperiment(block.experiment);
    for (const outcome of experiment.outcomesFor?.(block.params) ?? Object.keys(experiment.outcomes)) {
      if (outcomesWithText(blocks, block.id).includes(outcome)) continue;
      source.complain(
        node,
        `the outcome "${outcome}" has no text. Add :::when{run=${block.id} outcome=${outcome}}`,
      );
    }
  }
}

export function compileLesson(id: string, file: string, text: string, around: LessonContext): CompiledLesson {
  const source = new LessonSource(file, text, around);
  const [head, ...all] = parseMarkdown(text).children;
  if (head?.type !== 'yaml')
    throw new ContentError([
      `${file}:1: a lesson starts with its title and summary, between two "---" lines`,
    ]);
  const { title, summary, module, order, minutes, objectives, hideFindings } = parseYaml(
    frontMatter,
    head.value,
    file,
    2,
  );

  const writer = new BlockWriter(
    source,
    all.filter((node) => !isContainer(node, 'key-points') && !isContainer(node, 'notes')),
  );
  const section = (name: string) =>
    prose(
      all.flatMap((node) => (isContainer(node, name) ? node.children : [])),
      source,
    );
  const lesson = {
    id,
    title,
    summary,
    module,
    minutes,
    objectives,
    hideFindings,
    blocks: writer.blocks,
    keyPoints: section('key-points'),
  };
  const notes = section('notes');
  checkWhole(writer, source);
  if (source.problems.length > 0) throw new ContentError(source.problems);
  return { lesson, order, keys: writer.keys, notes, citations: source.citations };
}
