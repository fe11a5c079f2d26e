import { at, range } from '../basics/lists';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { asFloats, floatAt } from '../kernels/floats';
import { fillRandom } from '../kernels/numbers';
import {
  applyStencil,
  checkResidual,
  startSolver,
  stencil,
  takeStep,
  turnDirection,
} from '../kernels/solver';
import { splitEvenly } from '../measure/split';
import { subrange, WORD } from '../runtime/memory';
import type { Memory } from '../runtime/runtime';
import { concludeScaling, SCALING_FACTS, SCALING_OUTCOMES, scalingOutcomes } from '../scaling/conclude';
import { gpusUsed, measureScaling, scalingParams, type Problem } from '../scaling/measure';
import { barrierByEvents, createFlagBarrier } from '../team/barriers';
import { checkOnEveryMember, failedCheck } from '../team/checks';
import { Halos, type Side } from '../team/halos';
import type { Member, MemberBuffers, Team } from '../team/team';

/** Each iteration cuts the error to about a quarter. */
const ITERATIONS = 8;
const TOLERANCE = 2e-3;
const DOTS = 2 * ITERATIONS + 1;

async function solving(team: Team, width: number, height: number, checker: 'cpu' | 'gpu'): Promise<Problem> {
  const { lab, members, size: devices } = team;
  const owned = splitEvenly(height, devices);
  const cellsOf = ({ index }: Member) => at(owned, index).count * width;
  const gridOf = (member: Member) => lab.gridFor(member.device, cellsOf(member));
  const vector = (name: string) => team.allocateEach(name, (member) => cellsOf(member) * WORD);
  const b = vector('b');
  const x = vector('x');
  const r = vector('r');
  const p = vector('p');
  const ap = vector('ap');

  const halos = new Halos(team, width * WORD);
  const direct =
    devices > 1 &&
    team.enablePeerAccess([
      ...halos.neighbours(),
      ...members.map((member): [Member, Member] => [team.leader, member]),
    ]);
  const flags = direct ? await createFlagBarrier(team) : undefined;
  const meet = flags?.meet ?? (() => barrierByEvents(team));
  const haloMoves = direct ? [] : halos.copiesToRefresh(p, (bytes) => team.allocateStaging(bytes));
  const halo = (member: Member, side: Side) =>
    direct ? halos.inPlace(p, member, side) : halos.rows[side](member);

  // Every dot product has a slot of its own, with a word for each device. The words are pooled on the host.
  const dots = team.allocateEach('dots', DOTS * devices * WORD);
  const board = team.allocate('board', DOTS * devices * WORD, team.leader, 'pinned');
  const parts = (memory: Memory, dot: number) => subrange(memory, dot * devices * WORD, devices * WORD);
  const own = (memory: Memory, dot: number, { index }: Member) =>
    subrange(parts(memory, dot), index * WORD, WORD);
  function pool(...slots: number[]) {
    if (devices === 1) return;
    for (const dot of slots) for (const m of members) team.copy(m, own(board, dot, m), own(dots(m), dot, m));
    meet();
    for (const dot of slots) for (const m of members) team.copy(m, parts(dots(m), dot), parts(board, dot));
  }

  function iterate(iteration: number) {
    const rr = 2 * iteration;
    const pap = 2 * iteration + 1;
    const rrNext = 2 * iteration + 2;
    if (direct) meet();
    else team.exchange(haloMoves);
    for (const m of members) {
      const edges = { above: halo(m, 'above'), below: halo(m, 'below') };
      team.launch(m, applyStencil, gridOf(m), {
        ap: ap(m),
        p: p(m),
        ...edges,
        width,
        cells: cellsOf(m),
        pap: own(dots(m), pap, m),
      });
    }
    pool(...(iteration === 0 ? [rr, pap] : [pap]));
    for (const m of members) {
      const sums = {
        rr: parts(dots(m), rr),
        pap: parts(dots(m), pap),
        devices,
        rrNext: own(dots(m), rrNext, m),
      };
      team.launch(m, takeStep, gridOf(m), {
        x: x(m),
        r: r(m),
        p: p(m),
        ap: ap(m),
        cells: cellsOf(m),
        ...sums,
      });
    }
    if (iteration === ITERATIONS - 1) return;
    pool(rrNext);
    for (const m of members) {
      const sums = { rr: parts(dots(m), rr), rrNext: parts(dots(m), rrNext), devices };
      team.launch(m, turnDirection, gridOf(m), { p: p(m), r: r(m), cells: cellsOf(m), ...sums });
    }
  }

  async function checkOnCpu() {
    async function gather(each: MemberBuffers) {
      const whole = new Float32Array(width * height);
      for (const m of members)
        whole.set(asFloats(await lab.verifier.read(each(m), m.stream)), at(owned, m.index).start * width);
      return whole;
    }
    const solution = await gather(x);
    const wanted = await gather(b);
    const edge = new Float32Array(width);
    const solved = range(wanted.length).every(
      (cell) => Math.abs(floatAt(wanted, cell) - stencil(solution, edge, edge, width, cell)) <= TOLERANCE,
    );
    return solved ? undefined : failedCheck('The CPU finds that the answer does not solve the equations.');
  }

  async function checkOnGpu() {
    team.exchange(halos.copiesToRefresh(x, (bytes) => team.allocate('edge', bytes, team.leader, 'pinned')));
    await team.synchronize();
    return checkOnEveryMember(team, 'holds an answer that does not solve the equations.', (m, report) => {
      const edges = { above: halos.rows.above(m), below: halos.rows.below(m) };
      team.launch(m, checkResidual, gridOf(m), {
        x: x(m),
        b: b(m),
        ...edges,
        width,
        cells: cellsOf(m),
        tolerance: TOLERANCE,
        report,
      });
    });
  }

  for (const m of members) {
    team.launch(m, fillRandom, gridOf(m), {
      data: b(m),
      words: cellsOf(m),
      first: at(owned, m.index).start * width,
      low: 0,
      high: 1,
    });
  }
  return {
    reset: () => members.forEach((member) => team.memset(member, dots(member))),
    run() {
      for (const m of members) {
        team.launch(m, startSolver, gridOf(m), {
          x: x(m),
          r: r(m),
          p: p(m),
          b: b(m),
          cells: cellsOf(m),
          rr: own(dots(m), 0, m),
        });
      }

      range(ITERATIONS).forEach(iterate);
    },
    async check() {
      await flags?.checkAllMet();
      return checker === 'cpu' ? checkOnCpu() : checkOnGpu();
    },
  };
}

export default defineExperiment({
  id: 'conjugate-gradient',
  version: 1,
  title: 'Solve heat flow by conjugate gradients',
  summary:
    "Splits a grid by rows. In every iteration each device reads its neighbours' edge rows, and all meet twice to pool a dot product.",
  params: {
    ...scalingParams([1, 2, 4, 8]),
    side: param.integer('Cells along a side', { min: 64, max: 8192, initial: 3072 }),
  },
  needs: { team: true },
  peersUsed: gpusUsed,
  facts: {
    ...SCALING_FACTS,
    iterationTime: fact('us', 'One iteration on the most devices, for the usual grid'),
  },
  outcomes: SCALING_OUTCOMES,
  outcomesFor: scalingOutcomes,

  measure: (lab, params) =>
    measureScaling(lab, params, {
      small: (team) => solving(team, 33, 3 * team.size + 1, 'cpu'),
      large: (team, growth) => solving(team, params.side, growth * params.side, 'gpu'),
    }),

  conclude: (readings, params, topology) =>
    concludeScaling(readings, params, topology, (time) => ({ iterationTime: time / ITERATIONS })),
});
