import { churn, MULTIPLIER } from '../kernels/churn';
import { threadPerItem } from '../kernels/grids';
import { subrangeOfItems, WORD, type Memory } from '../runtime/memory';
import type { Member, Team } from './team';

const FEWEST_WORDS_PER_LAUNCH = 8192;

/** Queues the kernel that does `steps` multiply-adds on every word, in launches that are each short. */
export function queueChurn(team: Team, member: Member, output: Memory, input: Memory, steps: number): void {
  const whole = { output, input, words: input.bytes / WORD, steps, multiplier: MULTIPLIER };
  const launches = team.splitIntoLaunches(member, whole.words, FEWEST_WORDS_PER_LAUNCH, churn.cost(whole));
  for (const launch of launches) {
    const args = {
      ...whole,
      output: subrangeOfItems(output, launch),
      input: subrangeOfItems(input, launch),
      words: launch.count,
    };
    team.launch(member, churn, threadPerItem(launch.count), args);
  }
}
