import type { ContainerDirective } from 'mdast-util-directive';
import { z } from 'zod';
import type { QuestionBlock } from '../../labs/lesson/lesson';
import { attributes, stepId } from '../markdown/attributes';
import { compileConditions } from '../markdown/conditions';
import type { LessonSource } from '../markdown/source';
import { QuestionDirective } from '../questions/directive';
import type { QuestionKind } from '../questions/kind';
import { Question } from '../questions/question';

const kindsByFile = import.meta.glob<QuestionKind>('../questions/kinds/*.ts', {
  eager: true,
  import: 'default',
});

/** By the name of their directive. */
export const QUESTION_KINDS: ReadonlyMap<string, QuestionKind> = new Map(
  Object.values(kindsByFile).map((kind) => [kind.type, kind]),
);

/** Splits a question into the block that the page is sent, and what the server keeps to itself. */
export function compileQuestion(kind: QuestionKind, node: ContainerDirective, source: LessonSource) {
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
  return { block, question: new Question(kind, key, hints) };
}
