// An answer in a paper is marked the same way whenever it is marked.
import { createHash } from 'node:crypto';
import type { Attempt } from '../../labs/lesson/work';

/**
 * For drawing a program's arguments. It takes in the code, so that a program cannot be written for the arguments
 * that its last try was told of.
 */
export function seedOfAnswer(variant: number, step: string, draft = ''): number {
  return createHash('sha256')
    .update(JSON.stringify([variant, step, draft]))
    .digest()
    .readUInt32BE();
}

/** An answer that is sent again, as after a double click or a lost reply, uses no second try. */
export function isSameAnswer(earlier: Attempt | undefined, attempt: Attempt): boolean {
  return (
    earlier?.seed === attempt.seed &&
    earlier?.response === attempt.response &&
    earlier?.verdict === attempt.verdict
  );
}
