// All that the server has acknowledged to one student, to be looked for again after a crash.
import { setTimeout } from 'node:timers/promises';

/** An answer that has had no reply for this long has been read, and so accepted. */
const ACCEPTED_AFTER_MS = 1000;
const LOOK_AGAIN_MS = 1000;

const summaryOf = ({ status, measurements }) => `${status} ${measurements.length}`;

export class Ledger {
  guesses = [];
  /** Each has its `lesson`, its step's `id`, when it was sent, and whether it `wasMarked`. */
  answers = [];
  runs = [];
  /** By step: the last text that was acknowledged, and any that was sent after it. */
  drafts = new Map();

  constructor(readonly client) {}

  async workIn(lesson) {
    return (await this.client.send('GET', `/lessons/${lesson}`)).body.work;
  }

  unmarkedAt(moment) {
    return this.answers.filter(({ wasMarked, sentAt }) => !wasMarked && moment - sentAt > ACCEPTED_AFTER_MS);
  }

  async hasAttempt(answer) {
    const ofStep = this.answers.filter(({ lesson, id }) => lesson === answer.lesson && id === answer.id);
    const attempts = (await this.workIn(answer.lesson)).attempts[answer.id] ?? [];
    return attempts.length > ofStep.indexOf(answer);
  }

  /** How many of each kind the restarted server lacks. */
  async countLost() {
    const lost = { answers: 0, drafts: 0, runs: 0 };
    for (const { lesson, id } of this.guesses) {
      if (!(await this.workIn(lesson)).guesses[id]) lost.answers++;
    }
    for (const answer of this.answers.filter(({ wasMarked }) => wasMarked)) {
      if (!(await this.hasAttempt(answer))) lost.answers++;
    }
    for (const { lesson, id, texts } of this.drafts.values()) {
      if (!texts.includes((await this.workIn(lesson)).drafts[id])) lost.drafts++;
    }
    for (const { id, result } of this.runs) {
      const kept = (await this.client.send('GET', `/runs/${id}`)).body.result;
      if (!kept || summaryOf(kept) !== summaryOf(result)) lost.runs++;
    }
    return lost;
  }

  /** Of the answers that were waiting at the crash, how many the restarted server has not marked by the deadline. */
  async countNeverMarked(killedAt, deadline) {
    let lost = 0;
    for (const answer of this.unmarkedAt(killedAt)) {
      while (!(await this.hasAttempt(answer)) && performance.now() < deadline)
        await setTimeout(LOOK_AGAIN_MS);
      if (!(await this.hasAttempt(answer))) lost++;
    }
    return lost;
  }
}
