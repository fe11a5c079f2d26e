// Ways for a whole team to combine or share data. Each allocates what it needs and enables peer access, and then
// gives a function that queues the copies and kernels.
import { at, range } from '../basics/lists';
import { pairsOf } from '../machine/path-classes';
import { splitEvenly, type Share } from '../measure/split';
import { subrangeOfItems, WORD, type Memory } from '../runtime/memory';
import type { Member, MemberBuffers, Team } from './team';
/** Launches a kernel that adds `addend` to `sum`. */
export type LaunchAdd = (member: Member, sum: Memory, addend: Memory) => void;

/** Chunks start on 16 bytes, which is what the adding kernels load at a time. */
const CHUNK_ALIGNMENT_WORDS = 4;

/** The leader's buffer goes to everyone else. */
export function broadcast(team: Team, buffer: MemberBuffers) {
  const { leader, others } = team;
  const source = buffer(leader);
  const via = team.allocateStaging(source.bytes);
  team.enablePeerAccess(others.map((other) => [leader, other]));
  return () =>
    team.exchange(others.map((to) => ({ from: leader, to, via, source, destination: buffer(to) })));
}

/** Everyone sends everything to the leader, which adds it up and hands the sum back. */
export function naiveAllReduce(team: Team, buffer: MemberBuffers, add: LaunchAdd) {
  const { leader, others } = team;
  const { bytes } = buffer(leader);
  const inbox = team.allocate('inbox', bytes, leader);
  const copies = others.map((from) => ({
    from,
    to: leader,
    source: buffer(from),
    destination: inbox,
    via: team.allocateStaging(bytes),
  }));
  const handBack = broadcast(team, buffer);
  return () => {
    for (const copy of copies) {
      team.exchange([copy]);
      add(leader, buffer(leader), inbox);
    }
    handBack();
  };
}

/**
 * The buffer is cut into a chunk for each member. Every chunk goes once round the ring, collecting each member's
 * part of its sum (a reduce-scatter), and then once more, so that all have the total (an all-gather). All links are
 * busy at every step.
 */
export function ringAllReduce(team: Team, buffer: MemberBuffers, add: LaunchAdd) {
  const { size, members } = team;
  const { bytes } = buffer(team.leader);
  const chunks = splitEvenly(bytes / WORD, size, CHUNK_ALIGNMENT_WORDS);
  const inbox = team.allocateEach('inbox', Math.max(...chunks.map(({ count }) => count)) * WORD);
  const staging = team.allocateStaging(bytes);
  team.enablePeerAccess(members.map((member) => [member, team.nextInRing(member)]));

  return () => {
    for (const step of range(2 * (size - 1))) {
      const reducing = step < size - 1;
      const copies = members.map((from) => {
        const to = team.nextInRing(from);
        // A negative index counts from the end.
        const chunk = at(chunks, (from.index - step) % size);
        const receiversChunk = subrangeOfItems(buffer(to), chunk);
        return {
          from,
          to,
          receiversChunk,
          destination: reducing ? subrangeOfItems(inbox(to), { ...chunk, start: 0 }) : receiversChunk,
          source: subrangeOfItems(buffer(from), chunk),
          via: staging && subrangeOfItems(staging, chunk),
        };
      });
      team.exchange(copies);
      if (reducing) {
        for (const { to, receiversChunk, destination } of copies) add(to, receiversChunk, destination);
      }
    }
  };
}

/** Each member has made its own share of a buffer, and gets all the others'. Shares count items of `itemBytes`. */
export function allGather(team: Team, buffer: MemberBuffers, shares: Share[], itemBytes: number) {
  const { members } = team;
  const staging = team.allocateStaging(buffer(team.leader).bytes);
  const shareIn = (memory: Memory, owner: Member) =>
    subrangeOfItems(memory, at(shares, owner.index), itemBytes);
  team.enablePeerAccess(pairsOf(range(team.size)).map(([a, b]) => [at(members, a), at(members, b)]));

  if (!staging) {
    // Each starts with its neighbour, so that they do not all ask the same GPU at once.
    const copies = range(team.size - 1).flatMap((turn) =>
      members.map((to) => {
        const from = team.nextInRing(to, turn + 1);
        return { from, to, source: shareIn(buffer(from), from), destination: shareIn(buffer(to), from) };
      }),
    );
    return () => team.exchange(copies);
  }
  // On the host the shares lie side by side, so one upload fetches them all.
  return () => {
    for (const member of members) {
      team.copy(member, shareIn(staging, member), shareIn(buffer(member), member));
      team.recordReady(member);
    }
    for (const member of members) {
      for (const other of members) team.waitUntilReady(member, other);
      team.copy(member, buffer(member), staging);
    }
  };
}
