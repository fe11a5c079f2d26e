import { at, range } from '../basics/lists';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { checkEntries, entryIsWrong, fillMatrix, MATRIX, SLAB, TILE, updateTiles } from '../kernels/dense';
import { splitEvenly } from '../measure/split';
import { subrangeOfItems } from '../runtime/memory';
import { POISON } from '../runtime/pattern';
import type { Memory } from '../runtime/runtime';
import { concludeScaling, SCALING_FACTS, SCALING_OUTCOMES, scalingOutcomes } from '../scaling/conclude';
import { gpusUsed, measureScaling, scalingParams, type Problem } from '../scaling/measure';
import { checkOnEveryMember, failedCheck } from '../team/checks';
import { broadcast } from '../team/collectives';
import type { Member, Team } from '../team/team';

const DOUBLE = 8;
const roundUp = (count: number, unit: number) => Math.ceil(count / unit) * unit;

/** C −= A × B. Each device has whole rows of tiles of C and A, and needs all of the leader's panel B. */
function updating(
  team: Team,
  allRows: number,
  columns: number,
  depth: number,
  checker: 'cpu' | 'gpu',
): Problem {
  const { lab, members } = team;
  const owned = splitEvenly(allRows, team.size, TILE);
  const blockOf = ({ index }: Member) => ({
    rows: at(owned, index).count,
    columns,
    depth,
    firstRow: at(owned, index).start,
  });
  const a = team.allocateEach('a', (member) => depth * blockOf(member).rows * DOUBLE);
  const b = team.allocateEach('b', depth * columns * DOUBLE);
  const c = team.allocateEach('c', (member) => blockOf(member).rows * columns * DOUBLE);
  const sendPanel = broadcast(team, b);

  function fill(member: Member, data: Memory, matrix: number, rows: number, firstRow = 0, firstColumn = 0) {
    const entries = data.bytes / DOUBLE;
    team.launch(member, fillMatrix, lab.gridFor(member.device, entries), {
      data,
      rows,
      columns: entries / rows,
      matrix,
      firstRow,
      firstColumn,
    });
  }

  function update(member: Member) {
    const { rows } = blockOf(member);
    const whole = {
      c: c(member),
      a: a(member),
      b: b(member),
      rows,
      columns,
      depth,
      firstRow: 0,
      strideA: rows,
    };
    for (const piece of team.splitIntoLaunches(member, rows, TILE, updateTiles.cost(whole))) {
      const args = {
        ...whole,
        c: subrangeOfItems(whole.c, piece, columns * DOUBLE),
        rows: piece.count,
        firstRow: piece.start,
      };
      team.launch(member, updateTiles, { blocks: (piece.count * columns) / TILE ** 2, threads: 128 }, args);
    }
  }

  async function checkOnCpu() {
    for (const member of members) {
      const found = new Float64Array((await lab.verifier.read(c(member), member.stream)).buffer);
      const wrong = range(2 * columns).some((sample) => entryIsWrong(found, blockOf(member), sample));
      if (wrong) return failedCheck(`${member.name} worked out entries that differ from the CPU's.`);
    }
    return undefined;
  }

  const checkOnGpu = () =>
    checkOnEveryMember(team, 'worked out entries that a plain loop does not confirm.', (member, report) =>
      team.launch(
        member,
        checkEntries,
        { blocks: columns / TILE, threads: TILE },
        { c: c(member), ...blockOf(member), report },
      ),
    );

  return {
    reset() {
      for (const member of members) {
        const { rows, firstRow } = blockOf(member);
        fill(member, a(member), MATRIX.a, depth, 0, firstRow);
        fill(member, c(member), MATRIX.c, rows, firstRow);
        team.memset(member, b(member), POISON);
      }
    },
    run() {
      // Linpack would factorise the panel here.
      fill(team.leader, b(team.leader), MATRIX.b, depth);
      sendPanel();
      members.forEach(update);
    },
    check: checker === 'cpu' ? checkOnCpu : checkOnGpu,
  };
}

export default defineExperiment({
  id: 'dense-fp64',
  version: 1,
  title: 'Update a dense FP64 matrix',
  summary:
    'The tiled update in which Linpack spends its time: one panel goes to every device, and each updates its own rows.',
  params: {
    ...scalingParams([1, 2, 4, 8]),
    order: param.integer('Rows and columns', { min: 1024, max: 16_384, initial: 4096 }),
    depth: param.integer('Panel width', { min: SLAB, max: 2048, initial: 256 }),
  },
  needs: { team: true },
  peersUsed: gpusUsed,
  facts: { ...SCALING_FACTS, gflops: fact('GFLOPS', 'FP64 on the most devices') },
  outcomes: SCALING_OUTCOMES,
  outcomesFor: scalingOutcomes,

  measure(lab, params) {
    const order = roundUp(params.order, TILE);
    const depth = roundUp(params.depth, SLAB);
    return measureScaling(lab, params, {
      small: (team) => updating(team, (team.size + 1) * TILE, TILE, SLAB, 'cpu'),
      large: (team, growth) => updating(team, growth * order, order, depth, 'gpu'),
    });
  },

  conclude(readings, params, topology) {
    const operations = 2 * roundUp(params.order, TILE) ** 2 * roundUp(params.depth, SLAB);
    return concludeScaling(readings, params, topology, (time) => ({ gflops: operations / time / 1000 }));
  },
});
