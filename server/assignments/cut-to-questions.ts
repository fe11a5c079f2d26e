// Cuts a lesson down to its opening, and the exercises that hold some of its questions.
import { isStep, type Block, type Lesson } from '../../labs/lesson/lesson';
import { withRunsNeeded } from '../../labs/lesson/parts';
import type { CompiledLesson } from '../content/compile-lesson';
import { settableBlocks } from './settable';

/** Each starts at a heading, but for the first. */
function sectionsOf({ blocks }: Lesson): Block[][] {
  const sections: Block[][] = [[]];
  for (const block of blocks) {
    if (block.kind === 'heading') sections.push([]);
    sections.at(-1)?.push(block);
  }
  return sections;
}

export function cutToQuestions(compiled: CompiledLesson, steps: string[]) {
  const { lesson } = compiled;
  const isSet = (block: Block) => isStep(block) && steps.includes(block.id);
  const isWhole = settableBlocks(lesson).every(isSet);
  const kept = sectionsOf(lesson)
    .filter((section, index) => isWhole || index === 0 || section.some(isSet))
    .flat()
    .filter((block) => block.kind !== 'question' || isSet(block));
  const closing = isWhole ? {} : { keyPoints: '', readNext: '', closing: undefined };
  const cut: CompiledLesson = {
    ...compiled,
    lesson: { ...lesson, ...closing, blocks: withRunsNeeded(kept, lesson) },
    questions: new Map([...compiled.questions].filter(([step]) => steps.includes(step))),
  };
  return { compiled: cut, isWhole };
}
