import { randomUUID } from 'node:crypto';
import { InputError, messageOf } from '../../labs/basics/errors';
import { basisOfStep } from '../../labs/lesson/basis';
import { isClosed } from '../../labs/lesson/done';
import type { Attempt, Response, Work } from '../../labs/lesson/work';
import { seededRandom } from '../../labs/simulator/random';
import { isSameAnswer, seedOfAnswer } from '../assignments/answers';
import { timeNow } from '../assignments/marks';
import { partsOfPaperId } from '../assignments/paper-id';
import type { Papers } from '../assignments/papers';
import { SOLO } from '../basics/learners';
import { Recent } from '../basics/recent';
import type { MarkingContext } from '../questions/kind';
import type { Runs } from '../runs/runs';
import type { MarkStore } from '../store/mark-store';
import type { UnmarkedStore } from '../store/unmarked-store';
import type { LessonKey, StepKey, WorkStore } from '../store/work-store';
import type { Disclosure } from '../disclosure/disclosure';
import { findQuestion, findStep } from './find-step';
import { MAX_ATTEMPTS } from './limits';
import type { Machines } from './machines';
import type { MarkingRuns } from './marking-runs';
import { openStep } from './open-step';
import { Turns } from './turns';
import { askedAgainst, viewOfPage, type Seen } from './views';

/** What a learner sent about a question, with their draft as it then was. */
interface Sent {
  key: StepKey;
  at: string;
  seen?: Seen;
  draft?: string;
}

export interface SentAnswer extends Sent {
  id: string;
  response: Response;
}

interface Dependencies {
  papers: Papers;
  disclosure: Disclosure;
  machines: Machines;
  markingRuns: MarkingRuns;
  runs: Pick<Runs, 'keep'>;
  stores: { work: WorkStore; marks: MarkStore; unmarked: UnmarkedStore<SentAnswer> };
}

const UNATTENDED_TRIES = 3;
const REMEMBERED = 1000;

/** For a program, it means that the lab could not finish running it, as in real time on a busy server. */
const lacksKey = (error: unknown) => error instanceof InputError && error.code === 'no-key';

const alreadyAnswered = () => new InputError('locked', 'That question is already answered.');

/**
 * Marks answers. That may take seconds, so whatever it could race with takes turns with it: one learner's answers,
 * reveals and restarts in one lesson take effect one at a time, in the order that they came.
 */
export class Marker {
  private readonly turns = new Turns();
  /** By step. The same draft, sent again, counts from then, so that a busy server makes nobody late. */
  private readonly outOfTime = new Recent<SentAnswer>(REMEMBERED);

  constructor(private readonly dependencies: Dependencies) {}

  /** The answer is stored before it waits, so that it is marked even after a crash, and counts from when it came. */
  answer(key: StepKey, response: Response, seen?: Seen): Promise<Work> {
    const answer = { ...this.sent(key, seen), id: randomUUID(), response };
    const earlier = this.outOfTime.get(JSON.stringify(key));
    if (earlier && earlier.draft === answer.draft) answer.at = earlier.at;
    this.dependencies.stores.unmarked.add(answer);
    return this.markInTurn(answer);
  }

  /** Marks the answers that the last server left unmarked. A class's wait until its folder is served as a class. */
  resume(inClass: boolean, onMarked: (key: StepKey) => void): void {
    const answers = this.dependencies.stores.unmarked.all();
    for (const answer of answers.filter(({ key: [learner] }) => inClass || learner === SOLO)) {
      this.markUnattended(answer).then(
        () => onMarked(answer.key),
        (error: unknown) =>
          console.error(`An answer from before the restart was not marked: ${messageOf(error)}`),
      );
    }
  }

  /** With `mustTryFirst`, the answer is shown only to a learner who has tried, or who has no way to. */
  reveal(key: StepKey, { mustTryFirst }: { mustTryFirst: boolean }, seen?: Seen): Promise<Work> {
    const sent = this.sent(key, seen);
    return this.inTurn(key, async () => {
      const { question, work, standing, context, asked, paper } = await this.prepare(sent);
      const id = key[2];
      if (standing && !standing.mayReveal)
        throw new InputError(
          'locked',
          'The answer is not to be shown now. It is withheld, or you have yet to try.',
        );
      if (!standing && isClosed(work, id)) throw alreadyAnswered();
      if (!standing && mustTryFirst && !work.attempts[id] && question.canBeTried(context))
        throw new InputError('locked', 'Try an answer of your own first.');
      const attempt = { ...question.reveal(context), ...(paper && { at: sent.at }) };
      this.dependencies.stores.work.addAttempt(key, attempt, asked);
    });
  }

  /** Closes a question of a paper as it stands, so that the paper goes on. */
  handIn(key: StepKey): Promise<Work> {
    const sent = this.sent(key);
    return this.inTurn(key, async () => {
      const { standing } = await this.prepare(sent);
      if (!standing) throw new InputError('bad-request', 'Only a question of an assignment is handed in.');
      if (!standing.closed) this.dependencies.stores.marks.handIn(key);
    });
  }

  restart(key: LessonKey): Promise<Work> {
    const { papers, stores } = this.dependencies;
    return this.inTurn(key, async () => {
      // This throws if there is no such lesson.
      await papers.open(...key);
      stores.work.clear(key);
      stores.marks.clearHandIns(key);
    });
  }

  /** Starts no more marking, and resolves once nothing is left that could write to the store. */
  close(): Promise<void> {
    return this.turns.close();
  }

  private sent(key: StepKey, seen?: Seen): Sent {
    const [learner, lesson, id] = key;
    const draft = this.dependencies.stores.work
      .drafts([learner, lesson])
      .find(({ step }) => step === id)?.text;
    return { key, seen, draft, at: timeNow() };
  }

  /** Gives the learner's work as the task has left it. */
  private inTurn([learner, lesson]: LessonKey | StepKey, task: () => Promise<void>): Promise<Work> {
    const { papers, disclosure } = this.dependencies;
    async function thenWork(): Promise<Work> {
      await task();
      return disclosure.page(learner, await papers.open(learner, lesson)).work;
    }
    return this.turns.take(JSON.stringify([learner, lesson]), thenWork, learner);
  }

  private async markInTurn(answer: SentAnswer): Promise<Work> {
    try {
      return await this.inTurn(answer.key, () => this.mark(answer));
    } catch (error) {
      if (lacksKey(error) && answer.draft !== undefined)
        this.outOfTime.set(JSON.stringify(answer.key), answer);
      // An answer in a paper must keep its time, so it waits for the next server. Sent twice, it counts once.
      const waitsForRestart = this.turns.isClosed && partsOfPaperId(answer.key[1]);
      if (!waitsForRestart) this.dependencies.stores.unmarked.remove(answer.id);
      throw error;
    }
  }

  /** A program can run out of real time on a server that is still starting, and nobody is there to send it again. */
  private async markUnattended(answer: SentAnswer, triesLeft = UNATTENDED_TRIES): Promise<void> {
    try {
      await this.markInTurn(answer);
    } catch (error) {
      if (!lacksKey(error) || triesLeft === 1) throw error;
      await this.markUnattended(answer, triesLeft - 1);
    }
  }

  private async mark(answer: SentAnswer): Promise<void> {
    const { key, response, at } = answer;
    const { stores } = this.dependencies;
    const { question, work, standing, context, asked, paper, seed } = await this.prepare(answer);
    const id = key[2];
    if (standing?.triesLeft === 0)
      throw new InputError('locked', 'You have used all your tries at this question.');
    if (isClosed(work, id)) throw alreadyAnswered();
    if ((work.attempts[id]?.length ?? 0) >= MAX_ATTEMPTS)
      throw new InputError(
        'locked',
        `A question takes ${MAX_ATTEMPTS} tries at most. Ask for the answer instead.`,
      );

    const marked = await question.mark(response, context);
    const draft = marked.code === undefined ? context.draft : undefined;
    const attempt: Attempt = paper ? { ...marked, at, seed, draft } : marked;
    this.outOfTime.delete(JSON.stringify(key));
    const isRepeat = paper && isSameAnswer(stores.marks.attempts(key).at(-1)?.attempt, attempt);
    stores.unmarked.remove(answer.id, () => {
      if (!isRepeat) stores.work.addAttempt(key, attempt, asked);
    });
  }

  /** The question, and the learner's work, as they stood at the time of sending. */
  private async prepare({ key, at, seen, draft: sentDraft }: Sent) {
    const { papers, disclosure, machines, markingRuns, runs } = this.dependencies;
    const [learner, lesson, id] = key;
    const [open, machineList] = await Promise.all([papers.open(learner, lesson), machines.list(learner)]);
    const page = disclosure.page(learner, open, at);
    const block = openStep(open, page, 'question', id);
    const question = findQuestion(open.compiled, id);
    const { work } = page;
    const { paper } = open;

    const view = viewOfPage(page, machineList, seen);
    // The page's copy may lack its hints, as do those in its work.
    const shown = findStep(page.lesson, 'question', id);
    const draft = sentDraft ?? work.starters[id];
    const seed = paper && seedOfAnswer(paper.variant, id, draft);
    const context: MarkingContext = {
      ...markingRuns.inTurnOf(learner),
      basis: basisOfStep(view, shown) ?? { runs: {} },
      draft,
      random: seed === undefined ? Math.random : seededRandom(seed),
      keep: (result) => runs.keep(learner, result, paper && { lesson, id }),
    };
    // Only a page sends `seen`, and only a page can offer the runs that the question assumes. Any other client is
    // marked on the runs that it has made.
    if (!seen && !question.canBeTried(context))
      context.basis = basisOfStep(view, { ...shown, assumes: undefined }) ?? context.basis;

    const asked = askedAgainst(block, context.basis);
    return { question, work, standing: work.standings?.[id], context, asked, paper, seed };
  }
}
