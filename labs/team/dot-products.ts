// Dot products of vectors that are split over a team. Each member adds up its own part, and the parts reach the
// others by way of the host. A kernel that needs a whole dot product adds the parts itself.
import { subrange, WORD, type Memory } from '../runtime/memory';
import type { Member, MemberBuffers, Team } from './team';

/** Every dot product has a slot of its own, with a word for each member. */
export class DotProducts {
  private readonly onDevice: MemberBuffers;
  private readonly onHost: Memory;

  constructor(
    private readonly team: Team,
    slots: number,
    private readonly barrier: () => void,
  ) {
    const bytes = slots * team.size * WORD;
    this.onDevice = team.allocateEach('dots', bytes);
    this.onHost = team.allocate('board', bytes, team.leader, 'pinned');
  }

  clear(): void {
    for (const member of this.team.members) this.team.memset(member, this.onDevice(member));
  }

  /** The word to which a member's kernel adds its part. */
  ownPart(member: Member, slot: number): Memory {
    return this.partIn(this.onDevice(member), slot, member);
  }

  /** A member's copy of every member's part. It is complete after `exchange`. */
  allParts(member: Member, slot: number): Memory {
    return this.slotIn(this.onDevice(member), slot);
  }

  /** Each member downloads its own part, waits for the others, and uploads all the parts. */
  exchange(slots: number[]): void {
    const { team, onHost } = this;
    if (team.size === 1) return;
    for (const slot of slots) {
      for (const member of team.members)
        team.copy(member, this.partIn(onHost, slot, member), this.ownPart(member, slot));
    }
    this.barrier();
    for (const slot of slots) {
      for (const member of team.members)
        team.copy(member, this.allParts(member, slot), this.slotIn(onHost, slot));
    }
  }

  private slotIn(memory: Memory, slot: number): Memory {
    const bytes = this.team.size * WORD;
    return subrange(memory, slot * bytes, bytes);
  }

  private partIn(memory: Memory, slot: number, { index }: Member): Memory {
    return subrange(this.slotIn(memory, slot), index * WORD, WORD);
  }
}
