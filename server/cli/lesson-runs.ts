// Which of the course's runs `record` and `rehearse` make.
import { unknownName } from '../../labs/basics/errors';
import { EXPERIMENTS } from '../../labs/experiments';
import { blocksOf, type Lesson, type RunBlock } from '../../labs/lesson/lesson';
import type { Library } from '../content/library';

/** In course order. With no ids, all of them. */
export function lessonsNamed({ outlines }: Library, ids?: string[]): Lesson[] {
  const lessons = outlines.map(({ lesson }) => lesson);
  const known = lessons.map(({ id }) => id);
  const unknown = ids?.find((id) => !known.includes(id));
  if (unknown) throw unknownName('lesson', unknown, known);
  return lessons.filter(({ id }) => ids?.includes(id) ?? true);
}

/** A lesson's CUDA runs that go to the machine that the learner has selected. */
export const liveRuns = ({ blocks }: Lesson): RunBlock[] =>
  blocksOf(blocks, 'run').filter(
    ({ fixed, experiment }) => !fixed && EXPERIMENTS.some(({ id }) => id === experiment),
  );
