import type { AssignedQuestion, Terms } from '../../labs/api/assignments';
import { InputError, messageOf } from '../../labs/basics/errors';
import type { Standing } from '../../labs/lesson/work';
import type { KnownMachine } from '../../labs/run/target';
import { Recent } from '../basics/recent';
import type { CompiledLesson } from '../content/compile-lesson';
import type { Library } from '../content/library';
import type { StoredAssignment } from '../store/assignment-store';
import type { MarkStore } from '../store/mark-store';
import { variantMachine } from '../variants/variant-machine';
import type { Assignments, SetWork } from './assignments';
import { cutToQuestions } from './cut-to-questions';
import { standingOf } from './marks';
import { paperId, partsOfPaperId } from './paper-id';

/** Enough for a large class to have a few papers open each. One that is forgotten is compiled again. */
const REMEMBERED = 1500;

/** What an assignment adds to one of its lessons, for one learner. */
export interface OwnPaper {
  assignment: StoredAssignment;
  /** The id of the lesson that it is a variant of. */
  lesson: string;
  terms: Terms;
  variant: number;
  machine: KnownMachine;
  /** It has all of the lesson's exercises. */
  isWhole: boolean;
}

export interface OpenLesson {
  compiled: CompiledLesson;
  paper?: OwnPaper;
}

interface Made {
  from: SetWork['copies'];
  compiled: CompiledLesson;
  isWhole: boolean;
  machine: KnownMachine;
}

export const questionsOf = ({ questions }: StoredAssignment, lesson: string): AssignedQuestion[] =>
  questions.filter((question) => question.lesson === lesson);

/** Opens what a lesson id names for a learner: a lesson of the library's, or their own paper. */
export class Papers {
  private readonly made = new Recent<Made>(REMEMBERED);

  constructor(
    private readonly library: Library,
    private readonly assignments: Assignments,
    private readonly marks: MarkStore,
  ) {}

  async open(learner: string, id: string): Promise<OpenLesson> {
    const parts = partsOfPaperId(id);
    if (!parts) return { compiled: await this.library.rendered(id) };

    const { lesson } = parts;
    const setWork = this.assignments.find(parts.assignment);
    const { assignment } = setWork;
    const variant = this.assignments.variantFor(assignment, learner);
    const { compiled, isWhole, machine } = await this.make(setWork, lesson, variant);
    const terms = this.assignments.termsFor(assignment, learner);
    return { compiled, paper: { assignment, lesson, terms, variant, machine, isWhole } };
  }

  /** By step, as they are at that time. It compiles nothing. */
  standings(
    learner: string,
    assignment: StoredAssignment,
    lesson: string,
    now: string,
  ): Record<string, Standing> {
    const terms = this.assignments.termsFor(assignment, learner);
    const recordOf = this.marks.records([learner, paperId(assignment.id, lesson)]);
    return Object.fromEntries(
      questionsOf(assignment, lesson).map((question) => [
        question.step,
        standingOf(question, recordOf(question.step), terms, now),
      ]),
    );
  }

  private async make({ assignment, copies }: SetWork, lesson: string, variant: number): Promise<Made> {
    const id = paperId(assignment.id, lesson);
    const key = `${id} ${variant}`;
    const known = this.made.get(key);
    if (known?.from === copies) return known;

    const copy = copies.get(lesson);
    if (!copy)
      throw new InputError('not-found', `“${assignment.title}” has nothing from the lesson "${lesson}".`);
    const steps = questionsOf(assignment, lesson).map(({ step }) => step);
    const whole = await this.library.compileCopy(id, copy, variant).catch((error: unknown) => {
      // The message may quote the lesson, keys and all.
      console.error(`“${assignment.title}” cannot be opened.\n${messageOf(error)}`);
      throw new InputError(
        'locked',
        'This assignment cannot be opened, since a machine that it needs has been changed or removed. Your work is kept. The lab’s terminal has the details, for your instructor.',
      );
    });
    return this.made.set(key, {
      from: copies,
      ...cutToQuestions(whole, steps),
      machine: variantMachine(variant),
    });
  }
}
