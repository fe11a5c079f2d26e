import type { ContainerDirective } from 'mdast-util-directive';
import { z } from 'zod';
import type { QuestionBlock } from '../../labs/lesson/lesson';
import { attributes, stepId } from '../markdown/attributes';
import { compileConditions } from '../markdown/conditions';
import type { LessonSource } from '../markdown/source';
import { QuestionDirective } from '../questions/directive';
import type { QuestionKind } from '../questions/kind';
import { Question } from '../questions/question';
import { fillIn, takeVariantsTable } from '../questions/variants-table';
import { checkRows } from './check-rows';

const kindsByFile = import.meta.glob<QuestionKind>('../questions/kinds/*.ts', {
  eager: true,
  import: 'default',
});

/** By the name of their directive. */
export const QUESTION_KINDS: ReadonlyMap<string, QuestionKind> = new Map(
  Object.values(kindsByFile).map((kind) => [kind.type, kind]),
);

function compileFilledIn(
  kind: QuestionKind,
  node: ContainerDirective,
  source: LessonSource,
  hasVariants: boolean,
) {
  const { id, assumes } = attributes(z.looseObject({ id: stepId, assumes: z.string().optional() }), node);
  const directive = new QuestionDirective(node, source);
  const hints = directive.takeDirectives('hint').map((hint) => directive.html(hint.children));
  const { form, key } = kind.compile(directive);
  const block: QuestionBlock = {
    kind: 'question',
    id,
    form,
    hintCount: hints.length,
    html: directive.prompt(),
    assumes: compileConditions(assumes, node, source),
    ...(kind.optional && { optional: true }),
  };
  return { block, question: new Question(kind, key, hints, hasVariants) };
}

/** Splits a question into the block that the page is sent, and what the server keeps to itself. */
export function compileQuestion(kind: QuestionKind, node: ContainerDirective, source: LessonSource) {
  const { id } = attributes(z.looseObject({ id: stepId }), node);
  const problemsBefore = source.problems.length;
  const table = takeVariantsTable(node);
  if (!table) return compileFilledIn(kind, node, source, false);

  // The other rows are checked with the lesson as written, so that none can fail first in a student's paper.
  const unfilled = source.context.variant === undefined ? structuredClone(node) : undefined;
  fillIn(node, source.ofVariant(table.rows, `row of ${id} ${table.names.join()}`), source);
  const compiled = compileFilledIn(kind, node, source, true);
  if (unfilled && source.problems.length === problemsBefore) {
    checkRows(table.rows, compiled.question, source, (row, rowSource) => {
      const copy = structuredClone(unfilled);
      fillIn(copy, row, rowSource);
      return compileFilledIn(kind, copy, rowSource, true).question;
    });
  }
  return compiled;
}
