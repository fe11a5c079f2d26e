// Ways for a whole team to combine or share data. Each sets itself up, and gives the work to queue.
import { at, range } from '../basics/lists';
import { pairsOf } from '../machine/path-classes';
import { splitEvenly, type Share } from '../measure/split';
import { subrangeOfItems, WORD } from '../runtime/memory';
import type { Memory } from '../runtime/runtime';
import type { Member, MemberBuffers, Team } from './team';
export type LaunchAdd = (member: Member, sum: Memory, addend: Memory) => void;

/** Chunks start on 16 bytes, which is what the adding kernels load at a time. */
const QUAD = 4;

/** The leader's buffer goes to everyone else. */
export function broadcast(team: Team, buffer: MemberBuffers) {
  const from = team.leader;
  const others = team.members.slice(1);
  const via = team.allocateStaging(buffer(from).bytes);
  team.enablePeerAccess(others.map((other) => [from, other]));
  return () =>
    team.exchange(others.map((to) => ({ from, to, via, source: buffer(from), destination: buffer(to) })));
}

/** Everyone sends everything to the leader, which adds it up and hands the sum back. */
export function naiveAllReduce(team: Team, buffer: MemberBuffers, add: LaunchAdd) {
  const { leader } = team;
  const { bytes } = buffer(leader);
  const destination = team.allocate('inbox', bytes, leader);
  const moves = team.members
    .slice(1)
    .map((from) => ({
      from,
      to: leader,
      source: buffer(from),
      destination,
      via: team.allocateStaging(bytes),
    }));
  const handBack = broadcast(team, buffer);
  return () => {
    for (const move of moves) {
      team.exchange([move]);
      add(leader, buffer(leader), destination);
    }
    handBack();
  };
}

/**
 * The buffer is cut into a chunk for each member. Every chunk goes once round the ring, collecting each member's
 * part of its sum, and then once more, so that all have the total. All links work at every step.
 */
export function ringAllReduce(team: Team, buffer: MemberBuffers, add: LaunchAdd) {
  const { size, members } = team;
  const { bytes } = buffer(team.leader);
  const chunks = splitEvenly(bytes / WORD, size, QUAD);
  const inbox = team.allocateEach('inbox', Math.max(...chunks.map(({ count }) => count)) * WORD);
  const staging = team.allocateStaging(bytes);
  team.enablePeerAccess(members.map((member) => [member, team.nextInRing(member)]));

  return () => {
    for (const step of range(2 * (size - 1))) {
      const adding = step < size - 1;
      const moves = members.map((from) => {
        const to = team.nextInRing(from);
        const chunk = at(chunks, (from.index - step) % size);
        const own = subrangeOfItems(buffer(to), chunk);
        const destination = adding ? subrangeOfItems(inbox(to), { ...chunk, start: 0 }) : own;
        return {
          from,
          to,
          own,
          destination,
          source: subrangeOfItems(buffer(from), chunk),
          via: staging && subrangeOfItems(staging, chunk),
        };
      });
      team.exchange(moves);
      if (adding) for (const { to, own, destination } of moves) add(to, own, destination);
    }
  };
}

/** Each member has made its own share of a buffer, and gets all the others'. Shares count items of `size` bytes. */
export function allGather(team: Team, buffer: MemberBuffers, owned: Share[], size: number) {
  const { members } = team;
  const whole = buffer(team.leader).bytes;
  const staging = team.allocateStaging(whole);
  const part = (memory: Memory, { index }: Member) => subrangeOfItems(memory, at(owned, index), size);
  team.enablePeerAccess(pairsOf(range(team.size)).map(([a, b]) => [at(members, a), at(members, b)]));

  if (!staging) {
    // Each starts with its neighbour, so that they do not all ask the same GPU at once.
    const moves = range(team.size - 1).flatMap((turn) =>
      members.map((to) => {
        const from = team.nextInRing(to, turn + 1);
        return { from, to, source: part(buffer(from), from), destination: part(buffer(to), from) };
      }),
    );
    return () => team.exchange(moves);
  }
  // On the host the shares lie side by side, so one upload fetches them all.
  return () => {
    for (const member of members) {
      team.copy(member, part(staging, member), part(buffer(member), member));
      team.recordReady(member);
    }
    for (const member of members) {
      for (const other of members) team.waitUntilReady(member, other);
      team.copy(member, buffer(member), staging);
    }
  };
}
