import { at, range } from '../basics/lists';
import { sum } from '../basics/statistics';
import { KiB, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { asFloats, floatAt } from '../kernels/floats';
import { addFloats, fillRandom } from '../kernels/numbers';
import { descend, HIDDEN, learn, LETTERS } from '../kernels/training';
import { splitEvenly } from '../measure/split';
import { subrange, WORD } from '../runtime/memory';
import type { Memory } from '../runtime/runtime';
import { concludeScaling, SCALING_FACTS, SCALING_OUTCOMES, scalingOutcomes } from '../scaling/conclude';
import { gpusUsed, measureScaling, scalingParams, type Problem } from '../scaling/measure';
import { barrierByEvents } from '../team/barriers';
import { checkReplicas, failedCheck } from '../team/checks';
import { ringAllReduce } from '../team/collectives';
import type { Member, Team } from '../team/team';

const TEXT =
  'the host sends the data over the bus, and the bus is narrow. the devices share the work, and then they share ' +
  'what they have learned. a copy that is fast and wrong is worse than a copy that is slow and right. ';
const ALPHABET = ' abcdefghijklmnopqrstuvwxyz,.';
const LEARNING_RATE = 0.5;
const SMALL = { rows: 64, batch: 35, steps: 3 };
const STEPS = 2;

/** Every device has the whole model and its own share of each batch. The gradients are added before every step. */
function training(team: Team, { rows, batch, steps }: typeof SMALL) {
  const { lab, members } = team;
  const words = (LETTERS + rows) * HIDDEN;
  const weights = team.allocateEach('weights', words * WORD);
  const gradient = team.allocateEach('gradient', words * WORD);
  const text = team.allocateEach('text', TEXT.length * WORD);
  const losses = team.allocateEach('losses', steps * WORD);
  const book = team.allocate('book', TEXT.length * WORD, team.leader, 'pinned');
  lab.runtime.host.write(
    book,
    Uint32Array.from(TEXT, (letter) => ALPHABET.indexOf(letter)),
  );
  for (const member of members) lab.runtime.memcpyAsync(text(member), book, member.stream);
  const allReduce = ringAllReduce(team, gradient, (member, sum, addend) =>
    team.launch(member, addFloats, lab.gridFor(member.device, sum.bytes / WORD), {
      sum,
      addend,
      words: sum.bytes / WORD,
    }),
  );

  function backPropagate(member: Member, step: number) {
    const { start: first, count: examples } = at(splitEvenly(batch, team.size), member.index);
    const model = { weights: weights(member), gradient: gradient(member), rows };
    const whole = {
      ...model,
      text: text(member),
      length: TEXT.length,
      first,
      examples,
      loss: subrange(losses(member), step * WORD, WORD),
    };
    for (const { start, count } of team.splitIntoLaunches(member, examples, 1024, learn.cost(whole))) {
      const blocks = Math.min(Math.ceil(count / 8), 4 * lab.multiprocessors(member.device));
      team.launch(
        member,
        learn,
        { blocks, threads: HIDDEN },
        { ...whole, first: first + start, examples: count },
      );
    }
  }

  const read = async (memory: Memory, { stream }: Member) =>
    asFloats(await lab.verifier.read(memory, stream));
  return {
    reset() {
      for (const member of members) {
        team.launch(member, fillRandom, lab.gridFor(member.device, words), {
          data: weights(member),
          words,
          first: 0,
          low: -0.3,
          high: 0.3,
        });
        for (const each of [gradient, losses]) team.memset(member, each(member));
      }
    },
    run() {
      for (const step of range(steps)) {
        for (const member of members) backPropagate(member, step);
        allReduce();
        // A device clears its gradient next, and its neighbour may still be fetching the last chunk.
        barrierByEvents(team);
        for (const member of members) {
          const args = {
            weights: weights(member),
            gradient: gradient(member),
            words,
            rate: LEARNING_RATE / batch,
          };
          team.launch(member, descend, lab.gridFor(member.device, words), args);
        }
      }
    },
    check: () => checkReplicas(team, weights, 'weights'),
    readWeights: () => read(weights(team.leader), team.leader),
    async readLoss(step: number) {
      const parts = [];
      for (const member of members) parts.push(floatAt(await read(losses(member), member), step));
      return sum(parts) / batch;
    },
  };
}

export default defineExperiment({
  id: 'training',
  version: 1,
  title: 'Train a small model',
  summary:
    'Trains a model of letters, data-parallel: each device learns from its share of a batch, and a ring adds up the gradients.',
  params: {
    ...scalingParams([1, 2, 4, 8]),
    batch: param.integer('Examples in a batch', { min: 64, max: 4_194_304, initial: 262_144 }),
    model: param.size('Model', { min: 64 * KiB, max: 256 * MiB, initial: 2 * MiB }),
  },
  needs: { team: true },
  peersUsed: gpusUsed,
  facts: { ...SCALING_FACTS, throughput: fact('M/s', 'Millions of examples a second, on the most devices') },
  outcomes: SCALING_OUTCOMES,
  outcomesFor: scalingOutcomes,

  measure(lab, params) {
    const rows = Math.floor(params.model / WORD / HIDDEN) - LETTERS;
    let byOneDevice: Float32Array | undefined;

    function small(team: Team): Problem {
      const job = training(team, SMALL);
      async function checkOnCpu() {
        const first = await job.readLoss(0);
        const last = await job.readLoss(SMALL.steps - 1);
        const weights = await job.readWeights();
        if (!(last < first))
          return failedCheck(
            `The loss went from ${first.toFixed(2)} to ${last.toFixed(2)}, and should have fallen.`,
          );
        const same = (byOneDevice ??= weights).every(
          (weight, index) => Math.abs(weight - floatAt(weights, index)) < 1e-4,
        );
        return same ? undefined : failedCheck('The model differs from the one that a single device learns.');
      }
      return { ...job, check: async () => (await job.check()) ?? checkOnCpu() };
    }
    return measureScaling(lab, params, {
      small,
      large: (team, growth) => training(team, { rows, batch: growth * params.batch, steps: STEPS }),
    });
  },

  conclude: (readings, params, topology) =>
    concludeScaling(readings, params, topology, (time) => ({ throughput: (STEPS * params.batch) / time })),
});
