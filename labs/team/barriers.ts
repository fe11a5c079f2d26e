// Barriers on the GPUs: no member's later work starts until every member's earlier work is done. The CPU waits for
// nothing. All report to the leader, and the leader releases them.
import { Hung } from '../basics/errors';
import { awaitFlags, raiseFlag } from '../kernels/flags';
import { ONE_THREAD } from '../kernels/grids';
import { subrange, WORD } from '../runtime/memory';
import type { Member, Team } from './team';

const DEADLINE_NS = 90e6;

export function barrierByEvents(team: Team): void {
  const { leader, others } = team;
  for (const other of others) {
    team.recordReady(other);
    team.waitUntilReady(leader, other);
  }
  if (others.length > 0) team.recordReady(leader);
  for (const other of others) team.waitUntilReady(other, leader);
}

/** A barrier made of words that each GPU writes into another's memory, so the leader must have peer access to all. */
export async function createFlagBarrier(team: Team) {
  const { leader, others } = team;
  const flags = team.allocateEach('flags', (member) => (member === leader ? others.length : 1) * WORD);
  const expired = team.allocateEach('expired', WORD);
  for (const member of team.members) {
    team.memset(member, flags(member));
    team.memset(member, expired(member));
  }
  await team.synchronize();

  let ticket = 0;
  function launchWait(member: Member) {
    const args = {
      flags: flags(member),
      count: flags(member).bytes / WORD,
      ticket,
      deadlineNs: DEADLINE_NS,
      expired: expired(member),
    };
    team.launch(member, awaitFlags, ONE_THREAD, args);
  }

  // Each flag is queued before the wait for it, so a slow CPU cannot make a wait expire.
  function enqueue() {
    ticket++;
    others.forEach((other, index) => {
      const flag = subrange(flags(leader), index * WORD, WORD);
      team.launch(other, raiseFlag, ONE_THREAD, { flag, ticket });
    });
    launchWait(leader);
    for (const other of others) team.launch(leader, raiseFlag, ONE_THREAD, { flag: flags(other), ticket });
    others.forEach(launchWait);
  }

  async function throwIfExpired() {
    for (const member of team.members) {
      const [gaveUp] = await team.lab.verifier.read(expired(member), member.stream);
      if (!gaveUp) continue;
      throw new Hung(
        `${member.name} waited for a flag that a peer had written, and it never came. Without the lab's deadline it would wait for ever.`,
      );
    }
  }

  return { enqueue, throwIfExpired };
}
