// A grid that is split by rows: each member needs the one row on either side of its own.
import { at } from '../basics/lists';
import { subrange, type Memory } from '../runtime/memory';
import type { Member, MemberBuffers, MemberCopy, Team } from './team';

export type Side = 'above' | 'below';
const SIDES = ['above', 'below'] as const;

export class Halos {
  /** A member's own copy of the row beyond each edge. At the grid's edge it stays zero. */
  readonly rows: Record<Side, MemberBuffers>;

  constructor(
    private readonly team: Team,
    private readonly rowBytes: number,
  ) {
    this.rows = {
      above: team.allocateEach('above', rowBytes),
      below: team.allocateEach('below', rowBytes),
    };
    for (const member of team.members) {
      for (const side of SIDES) team.memset(member, this.rows[side](member));
    }
  }

  neighbours(): [Member, Member][] {
    return this.team.others.map((member) => [at(this.team.members, member.index - 1), member]);
  }

  /** The row itself, in the neighbour's memory, for a kernel with peer access. */
  neighboursRow(grid: MemberBuffers, member: Member, side: Side): Memory {
    const owner = this.owner(member, side);
    if (!owner) return this.rows[side](member);
    return subrange(grid(owner), side === 'above' ? grid(owner).bytes - this.rowBytes : 0, this.rowBytes);
  }

  /** The copies that bring `rows` up to date. `allocateVia` may give each some host memory to pass through. */
  copiesToRefresh(grid: MemberBuffers, allocateVia: (bytes: number) => Memory | undefined): MemberCopy[] {
    const copies = [];
    for (const to of this.team.members) {
      for (const side of SIDES) {
        const from = this.owner(to, side);
        if (!from) continue;
        const source = this.neighboursRow(grid, to, side);
        copies.push({ from, to, source, destination: this.rows[side](to), via: allocateVia(this.rowBytes) });
      }
    }
    return copies;
  }

  private owner({ index }: Member, side: Side): Member | undefined {
    return this.team.members[index + (side === 'above' ? -1 : 1)];
  }
}
