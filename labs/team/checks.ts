// Checks of computed results, made by each member on its own memory.
import { compareReplicas } from '../kernels/numbers';
import type { WrongData } from '../result/result';
import { WORD, type Memory } from '../runtime/memory';
import type { Member, MemberBuffers, Team } from './team';

/** What was wrong, or nothing if the check passed. */
export type CheckResult = WrongData | undefined;

export const failedCheck = (failed: string): WrongData => ({
  wrongWords: 1,
  firstWrong: 0,
  words: 1,
  failed,
});

/** Has each member launch a checking kernel. `complaint` ends the sentence that starts with a member's name. */
export async function checkOnEveryMember(
  team: Team,
  complaint: string,
  launch: (member: Member, report: Memory) => void,
): Promise<CheckResult> {
  for (const member of team.members) {
    const { wrongWords } = await team.lab.verifier.runCheckKernel(member.stream, 1, (report) =>
      launch(member, report),
    );
    if (wrongWords > 0) return failedCheck(`${member.name} ${complaint}`);
  }
  return undefined;
}

/** Checks that all members hold the same. The leader's copy goes by the host, and not over the links being tested. */
export async function checkReplicas(team: Team, buffer: MemberBuffers, what: string): Promise<CheckResult> {
  const { leader, lab } = team;
  const { bytes } = buffer(leader);
  const other = team.allocate('leadersCopy', bytes, leader, 'pinned');
  team.copy(leader, other, buffer(leader));
  await team.synchronize();
  const complaint = `does not hold the ${what} that every device should: the copies have drifted apart, or are NaN.`;
  const words = bytes / WORD;
  return checkOnEveryMember(team, complaint, (member, report) => {
    const args = { own: buffer(member), other, words, report };
    team.launch(member, compareReplicas, lab.gridFor(member.device, words), args);
  });
}
