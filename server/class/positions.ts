// Where each student is in the lesson that they last opened, and the questions that they have got wrong and left open.
import { closesQuestion } from '../../labs/lesson/done';
import { blocksOf, isRequiredStep, type Lesson, type Step } from '../../labs/lesson/lesson';
import type { Library } from '../content/library';
import { WorkCache } from '../learning/work-cache';
import type { WorkReader } from '../learning/work-reader';
import type { Student } from '../store/class-store';
import type { OverviewStore } from '../store/overview-store';

export interface OpenQuestion {
  lesson: string;
  step: string;
  wrongTries: number;
  /** They have finished some other question since their last try at this one. */
  movedOn: boolean;
}

export interface Position {
  /** Absent if they have opened none, or if the library does not have it. */
  lesson?: Lesson;
  /** The first step that is required and not done. */
  next?: Step;
  /** In any lesson, the last that was tried first. */
  openQuestions: OpenQuestion[];
}

export class Positions {
  private readonly cache: WorkCache<Position>;

  constructor(
    private readonly library: Library,
    private readonly workReader: WorkReader,
    private readonly store: OverviewStore,
  ) {
    this.cache = new WorkCache(store);
  }

  /** In the order of `students`. */
  of(students: Student[]): Promise<Position[]> {
    const wanted = students.map(({ id, lesson }) => ({ learner: id, lesson: this.lesson(lesson) }));
    return this.cache.all(wanted, ({ learner, lesson }) => {
      const done = lesson ? this.workReader.doneSteps(learner, lesson) : [];
      return {
        lesson,
        next: lesson?.blocks.filter(isRequiredStep).find((step) => !done.includes(step)),
        openQuestions: this.openQuestions(learner),
      };
    });
  }

  /** Undefined for a question of a paper or a mystery, and for one that an edit has taken away. */
  lessonThatAsks({ lesson: id, step }: OpenQuestion): Lesson | undefined {
    const lesson = this.lesson(id);
    const asksIt = lesson && blocksOf(lesson.blocks, 'question').some((question) => question.id === step);
    return asksIt ? lesson : undefined;
  }

  private lesson(id: string | null): Lesson | undefined {
    return id ? this.library.outline(id) : undefined;
  }

  private openQuestions(learner: string): OpenQuestion[] {
    const open = new Map<string, OpenQuestion>();
    const closed = new Set<string>();
    for (const attempt of this.store.verdicts(learner).reverse()) {
      const { lesson, step } = attempt;
      const key = JSON.stringify([lesson, step]);
      if (closesQuestion(attempt)) closed.add(key);
      if (closed.has(key)) continue;
      const question = open.get(key) ?? { lesson, step, wrongTries: 0, movedOn: closed.size > 0 };
      question.wrongTries++;
      open.set(key, question);
    }
    return [...open.values()];
  }
}
