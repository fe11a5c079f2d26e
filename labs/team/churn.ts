import { threadPerItem } from '../kernels/grids';
import { churn, MULTIPLIER } from '../kernels/churn';
import { subrangeOfItems, WORD } from '../runtime/memory';
import type { Memory } from '../runtime/runtime';
import type { Member, Team } from './team';

/** Queues `steps` of work on every word. */
export function queueChurn(team: Team, member: Member, output: Memory, input: Memory, steps: number): void {
  const whole = { output, input, words: input.bytes / WORD, steps, multiplier: MULTIPLIER };
  for (const piece of team.splitIntoLaunches(member, whole.words, 8192, churn.cost(whole))) {
    const args = {
      ...whole,
      output: subrangeOfItems(output, piece),
      input: subrangeOfItems(input, piece),
      words: piece.count,
    };
    team.launch(member, churn, threadPerItem(piece.count), args);
  }
}
