// The students who submit programs to an assignment of the course's own exercises.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { paperId } from '../../../server/assignments/paper-id';
import { builtInContent } from '../../../server/basics/paths';

/** One from each of six lessons, from a first kernel to a ring of GPUs. */
export const EXERCISES = [
  { lesson: 'first-kernel', id: 'guard', files: 'any-length' },
  { lesson: 'find-the-bug', id: 'energy', files: 'signal-energy' },
  { lesson: 'write-overlap', id: 'pin', files: 'pin-buffers' },
  { lesson: 'write-peer-copy', id: 'access', files: 'peer-or-copy' },
  { lesson: 'write-jacobi', id: 'split', files: 'split-rows' },
  { lesson: 'write-ring', id: 'reduce-scatter', files: 'reduce-scatter' },
];
/** Between a verdict and the next submission. Real writers take several times as long. */
const WRITING_MS = [15_000, 45_000];
const SHARE_RIGHT = 2 / 3;
const DAY_MS = 86_400_000;

/** Gives the exercises, each with the id of its paper as its `lesson`. */
export async function setAssignment({ instructor }) {
  const { body } = await instructor.send('POST', '/class/assignments', {
    title: 'Programs',
    due: new Date(Date.now() + DAY_MS).toISOString(),
    tries: 100,
    items: EXERCISES.map(({ lesson, id }) => ({ lesson, step: id })),
  });
  if (body.error) throw new Error(body.error.message);
  return EXERCISES.map((exercise) => ({ ...exercise, lesson: paperId(body.id, exercise.lesson) }));
}

/** No two texts are alike, so each is compiled afresh. The starter stands for a wrong program. */
function sourceOf({ files }, isRight) {
  const file = join(builtInContent, 'programs', `${files}.${isRight ? 'solution' : 'starter'}.cu`);
  return `// ${randomUUID()}\n${readFileSync(file, 'utf8')}`;
}

async function saveDraft(room, { client, drafts }, { lesson, id }, text) {
  const path = `/lessons/${lesson}/${id}/draft`;
  drafts.get(path)?.texts.push(text);
  await room.send(client, 'PUT', path, { text });
  drafts.set(path, { lesson, id, texts: [text] });
}

/** Gives the time to the verdict, in ms. */
export async function submit(room, ledger, exercise, isRight) {
  const { lesson, id } = exercise;
  await room.send(ledger.client, 'GET', `/lessons/${lesson}`);
  await saveDraft(room, ledger, exercise, sourceOf(exercise, isRight));

  const answer = { lesson, id, sentAt: performance.now(), wasMarked: false };
  ledger.answers.push(answer);
  const { body } = await ledger.client.send('POST', `/lessons/${lesson}/${id}/answer`, {
    response: 'latest',
  });
  if (body.error) {
    ledger.answers.pop();
    throw new Error(`${id}: ${body.error.message}`);
  }
  answer.wasMarked = true;
  const { verdict } = body.attempts[id].at(-1);
  if (verdict !== (isRight ? 'right' : 'wrong')) throw new Error(`${id} was wrongly marked ${verdict}.`);
  return performance.now() - answer.sentAt;
}

export class Programmer {
  solved = 0;

  constructor(
    readonly room,
    readonly ledger,
    readonly number,
  ) {}

  async submitNext() {
    const { exercises } = this.room;
    const exercise = exercises[(this.number + this.solved) % exercises.length];
    // The last is never solved, so that there is always one to submit to.
    const isRight = this.solved < exercises.length - 1 && this.room.random() < SHARE_RIGHT;
    const time = await submit(this.room, this.ledger, exercise, isRight);
    if (isRight) this.solved++;
    return time;
  }

  /** At `lastCall` they submit at once, so that a crash soon after it finds answers waiting. */
  async keepSubmitting(lastCall) {
    while (!lastCall.aborted) {
      await this.room.pause(...WRITING_MS, lastCall).catch(() => undefined);
      await this.submitNext();
    }
  }
}
