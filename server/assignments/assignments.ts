import { randomBytes, randomInt } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { ASSIGNMENT_LIMITS, type Assignment, type Item, type Terms } from '../../labs/api/assignments';
import { InputError } from '../../labs/basics/errors';
import { unique } from '../../labs/basics/lists';
import type { LessonCopy } from '../content/lesson-copy';
import type { Library } from '../content/library';
import type { AssignmentStore, StoredAssignment } from '../store/assignment-store';
import { giveawaysIn } from './giveaways';
import { isLate, timeNow, totalOf } from './marks';
import { assignedQuestions } from './settable';
import { warningsFor } from './warnings';

export const MAX_SEED = 1_000_000;

export interface Changes extends Partial<Terms> {
  /** They replace the assignment's questions, and their points. */
  items?: Item[];
  /** Copies the lessons afresh, as they now are. */
  takeEdits?: boolean;
}

/** An assignment with its copies, by lesson. A change replaces it, so that whatever was made from it can tell. */
export interface SetWork {
  assignment: StoredAssignment;
  copies: ReadonlyMap<string, LessonCopy>;
}

export const lessonsOf = ({ questions }: Pick<StoredAssignment, 'questions'>) =>
  unique(questions.map(({ lesson }) => lesson));

/** The work that the instructor has set. Each assignment has its own copy of its lessons, which no edit reaches. */
export class Assignments {
  private readonly byId = new Map<string, SetWork>();

  /** Outside a class there are none, whatever the store holds. */
  constructor(
    private readonly library: Library,
    private readonly store: AssignmentStore,
    inClass: boolean,
  ) {
    for (const assignment of inClass ? store.assignments() : [])
      this.byId.set(assignment.id, { assignment, copies: store.copies(assignment.id) });
  }

  get all(): StoredAssignment[] {
    return [...this.byId.values()].map(({ assignment }) => assignment);
  }

  find(id: string): SetWork {
    const found = this.byId.get(id);
    if (!found) throw new InputError('not-found', 'There is no such assignment. It may have been removed.');
    return found;
  }

  has(id: string): boolean {
    return this.byId.has(id);
  }

  /** With the learner's own due time. An extension never brings it forward. */
  termsFor({ id, title, due, tries, withhold }: StoredAssignment, learner: string): Terms {
    const terms = { title, due, tries, withhold };
    const extended = this.store.extension(id, learner);
    return extended && isLate(extended, terms) ? { ...terms, due: extended } : terms;
  }

  variantFor({ seed }: StoredAssignment, learner: string): number {
    return seed + this.store.numberOf(learner);
  }

  /** Every due time, extended ones too. */
  get dueTimes(): { due: string; learner?: string }[] {
    return this.all.flatMap(({ id, due }) => [{ due }, ...this.store.extensions(id)]);
  }

  /** As the instructor sees it. */
  describe(id: string): Assignment {
    const { assignment, copies } = this.find(id);
    const { title, due, tries, withhold, questions } = assignment;
    return {
      id,
      title,
      due,
      tries,
      withhold,
      questions,
      points: totalOf(questions),
      warnings: warningsFor(assignment, this.all),
      edited: lessonsOf(assignment).filter(
        (lesson) =>
          this.library.outline(lesson) && !isDeepStrictEqual(copies.get(lesson), this.library.copyOf(lesson)),
      ),
    };
  }

  async add(terms: Terms, items: Item[], seed = randomInt(MAX_SEED)): Promise<string> {
    if (isLate(timeNow(), terms))
      throw new InputError('bad-request', 'That due time has passed, so every answer would be late.');
    const { copies, ...content } = await this.contentFor(items, new Map());
    if (this.byId.size >= ASSIGNMENT_LIMITS.assignments)
      throw new InputError('locked', `A class has ${ASSIGNMENT_LIMITS.assignments} assignments at most.`);
    const id = randomBytes(4).toString('hex');
    this.save({ ...terms, ...content, id, seed }, copies);
    return id;
  }

  async change(id: string, { items, takeEdits, ...terms }: Changes): Promise<void> {
    const { assignment, copies } = this.find(id);
    if (!items && !takeEdits) return this.save({ ...assignment, ...terms }, copies);

    const kept = [...copies].filter(([lesson]) => !(takeEdits && this.library.outline(lesson)));
    const { copies: newCopies, ...content } = await this.contentFor(
      items ?? assignment.questions,
      new Map(kept),
    );
    // It is looked up again, since it may have been changed or removed meanwhile.
    this.save({ ...this.find(id).assignment, ...terms, ...content }, newCopies);
  }

  remove(id: string): void {
    this.store.remove(this.find(id).assignment.id);
    this.byId.delete(id);
  }

  /** Null takes the extension back. */
  extend(id: string, learner: string, due: string | null): void {
    const { assignment } = this.find(id);
    if (due === null) return this.store.removeExtension(id, learner);
    if (!isLate(due, assignment))
      throw new InputError('bad-request', 'An extension must end after the assignment’s own due time.');
    this.store.extend({ assignment: id, learner, due });
  }

  /** A lesson that has a copy in `kept` keeps it, and any other is copied now. */
  private async contentFor(items: Item[], kept: ReadonlyMap<string, LessonCopy>) {
    const copies = new Map<string, LessonCopy>();
    const questions = [];
    const giveaways = [];
    for (const lesson of unique(items.map((item) => item.lesson))) {
      const copy = kept.get(lesson) ?? this.library.copyOf(lesson);
      const compiled = await this.library.compileCopy(lesson, copy);
      const ofLesson = assignedQuestions(
        compiled,
        items.filter((item) => item.lesson === lesson),
      );
      copies.set(lesson, copy);
      questions.push(...ofLesson);
      giveaways.push(...giveawaysIn(compiled, ofLesson));
    }
    if (questions.length > ASSIGNMENT_LIMITS.questions) {
      throw new InputError(
        'bad-request',
        `That is ${questions.length} questions, and an assignment has ${ASSIGNMENT_LIMITS.questions} at most.`,
      );
    }
    return { copies, questions, giveaways };
  }

  private save(assignment: StoredAssignment, copies: SetWork['copies']): void {
    // The title heads the assignment's columns in the gradebook.
    const isTwin = ({ id, title }: StoredAssignment) =>
      id !== assignment.id && title.toLowerCase() === assignment.title.toLowerCase();
    if (this.all.some(isTwin)) throw new InputError('locked', 'Another assignment has that title.');
    this.store.save(assignment, copies);
    this.byId.set(assignment.id, { assignment, copies });
  }
}
