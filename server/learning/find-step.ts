import { InputError } from '../../labs/basics/errors';
import { isStep, type Lesson, type Step } from '../../labs/lesson/lesson';
import type { CompiledLesson } from '../content/compile-lesson';
import type { Question } from '../questions/question';

const noSuchStep = (lesson: Lesson, kind: Step['kind'], id: string) =>
  new InputError('not-found', `The lesson "${lesson.id}" has no ${kind} called "${id}".`);

export function findStep<Kind extends Step['kind']>(lesson: Lesson, kind: Kind, id: string) {
  const step = lesson.blocks.filter(isStep).find((block) => block.kind === kind && block.id === id);
  if (!step) throw noSuchStep(lesson, kind, id);
  return step as Extract<Step, { kind: Kind }>;
}

export function findQuestion({ lesson, questions }: CompiledLesson, id: string): Question {
  const question = questions.get(id);
  if (!question) throw noSuchStep(lesson, 'question', id);
  return question;
}
