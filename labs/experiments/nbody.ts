import { at, clamp, range } from '../basics/lists';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { asFloats } from '../kernels/floats';
import { threadPerItem } from '../kernels/grids';
import {
  BODIES_PER_BLOCK,
  BODY_BYTES,
  checkPulls,
  moveBodies,
  OPERATIONS_PER_PAIR,
  pullBodies,
  pullIsWrong,
  PULLS_CHECKED,
  TILE,
} from '../kernels/nbody';
import { fillRandom } from '../kernels/numbers';
import { splitEvenly } from '../measure/split';
import { subrangeOfItems } from '../runtime/memory';
import { POISON } from '../runtime/pattern';
import type { Memory } from '../runtime/runtime';
import { concludeScaling, SCALING_FACTS, SCALING_OUTCOMES, scalingOutcomes } from '../scaling/conclude';
import { gpusUsed, measureScaling, scalingParams, type Problem } from '../scaling/measure';
import { checkOnEveryMember, checkReplicas, failedCheck } from '../team/checks';
import { allGather } from '../team/collectives';
import type { Member, Team } from '../team/team';

const TIME_STEP = 1e-3;
/** Many, so that no multiprocessor is left idle for long while the last blocks finish. */
const BLOCKS_A_MULTIPROCESSOR = 48;
/** There and back between two buffers, so that at the end both exchanges can still be checked. */
const STEPS = 2;

function orbiting(team: Team, bodies: number, checker: 'cpu' | 'gpu'): Problem {
  const { lab, members } = team;
  const owned = splitEvenly(bodies, team.size);
  const ownBytes = ({ index }: Member) => at(owned, index).count * BODY_BYTES;
  const even = team.allocateEach('even', bodies * BODY_BYTES);
  const odd = team.allocateEach('odd', bodies * BODY_BYTES);
  const pulls = team.allocateEach('pulls', ownBytes);
  const velocities = team.allocateEach('velocities', ownBytes);
  const steps = [
    { from: even, to: odd, share: allGather(team, odd, owned, BODY_BYTES) },
    { from: odd, to: even, share: allGather(team, even, owned, BODY_BYTES) },
  ];

  function move(member: Member, all: Memory, next: Memory) {
    const share = at(owned, member.index);
    const whole = { all, bodies, first: share.start, count: share.count, parts: 1, pulls: pulls(member) };
    team.memset(member, whole.pulls);
    for (const piece of team.splitIntoLaunches(
      member,
      share.count,
      BODIES_PER_BLOCK,
      pullBodies.cost(whole),
    )) {
      const groups = Math.ceil(piece.count / BODIES_PER_BLOCK);
      // A power of two, so that the parts get equal numbers of tiles.
      const wanted = (BLOCKS_A_MULTIPROCESSOR * lab.multiprocessors(member.device)) / groups;
      const parts = 2 ** Math.ceil(Math.log2(clamp(wanted, 1, Math.ceil(bodies / TILE))));
      const args = {
        ...whole,
        first: share.start + piece.start,
        count: piece.count,
        parts,
        pulls: subrangeOfItems(whole.pulls, piece, BODY_BYTES),
      };
      team.launch(member, pullBodies, { blocks: groups * parts, threads: TILE }, args);
    }
    const own = subrangeOfItems(all, share, BODY_BYTES);
    const moved = subrangeOfItems(next, share, BODY_BYTES);
    const args = {
      moved,
      own,
      velocities: velocities(member),
      pulls: whole.pulls,
      count: share.count,
      time: TIME_STEP,
    };
    team.launch(member, moveBodies, threadPerItem(share.count), args);
  }

  async function checkOnCpu() {
    const all = asFloats(await lab.verifier.read(odd(team.leader), team.leader.stream));
    for (const member of members) {
      const { start, count } = at(owned, member.index);
      const found = asFloats(await lab.verifier.read(pulls(member), member.stream));
      const wrong = range(count).some(
        (place) => place % 4 === 0 && pullIsWrong(all, start + place, found, place),
      );
      if (wrong) return failedCheck(`${member.name} worked out forces that differ from the CPU's.`);
    }
    return undefined;
  }

  const checkOnGpu = () =>
    checkOnEveryMember(team, 'worked out forces that a plain loop does not confirm.', (member, report) => {
      const { start: first, count } = at(owned, member.index);
      team.launch(
        member,
        checkPulls,
        { blocks: 1, threads: PULLS_CHECKED },
        { all: odd(member), bodies, first, count, pulls: pulls(member), report },
      );
    });

  return {
    reset() {
      for (const member of members) {
        const args = { data: even(member), words: 4 * bodies, first: 0, low: 0, high: 1 };
        team.launch(member, fillRandom, lab.gridFor(member.device, args.words), args);
        team.memset(member, odd(member), POISON);
        team.memset(member, velocities(member));
      }
    },
    run() {
      for (const { from, to, share } of steps) {
        for (const member of members) move(member, from(member), to(member));
        if (team.size > 1) share();
      }
    },
    check: async () =>
      (await checkReplicas(team, odd, 'positions')) ??
      (await checkReplicas(team, even, 'positions')) ??
      (checker === 'cpu' ? checkOnCpu() : checkOnGpu()),
  };
}

export default defineExperiment({
  id: 'nbody',
  version: 1,
  title: 'Move bodies under gravity',
  summary:
    'Each device works out the pull of all bodies on its own share, and after every step all swap their new positions.',
  params: {
    ...scalingParams([1, 2, 4, 8]),
    bodies: param.integer('Bodies', { min: 256, max: 524_288, initial: 65_536 }),
  },
  needs: { team: true },
  peersUsed: gpusUsed,
  facts: {
    ...SCALING_FACTS,
    gflops: fact('GFLOPS', 'FP32 on the most devices, at 20 operations for each pair of bodies'),
  },
  outcomes: SCALING_OUTCOMES,
  outcomesFor: scalingOutcomes,

  measure: (lab, params) =>
    measureScaling(lab, params, {
      small: (team) => orbiting(team, 101, 'cpu'),
      // The work goes with the square of the bodies.
      large: (team, growth) => orbiting(team, Math.round(params.bodies * Math.sqrt(growth)), 'gpu'),
    }),

  conclude: (readings, params, topology) =>
    concludeScaling(readings, params, topology, (time) => ({
      gflops: (STEPS * OPERATIONS_PER_PAIR * params.bodies ** 2) / time / 1000,
    })),
});
