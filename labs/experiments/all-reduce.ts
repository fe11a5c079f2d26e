import { at } from '../basics/lists';
import { GiB, gigabytesPerSecond, KiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { addWords } from '../kernels/add';
import { threadPerFourWords } from '../kernels/grids';
import { MAX_SLICES } from '../machine/abilities';
import { measureAndVerify, stopwatch } from '../measure/sampling';
import { ratio } from '../result/readings';
import { WORD } from '../runtime/memory';
import { addPatterns } from '../runtime/pattern';
import { naiveAllReduce, ringAllReduce, type LaunchAdd } from '../team/collectives';
import { createMembers, Team } from '../team/team';

const ALGORITHMS = {
  naive: { title: 'Gather at one, and hand back', prepare: naiveAllReduce },
  ring: { title: 'Round a ring', prepare: ringAllReduce },
};

/** One float for each of ResNet-50's parameters. */
const RESNET_50 = 25_557_032 * WORD;

export default defineExperiment({
  id: 'all-reduce',
  version: 1,
  title: 'Add a buffer across all devices',
  summary:
    'Leaves every GPU with the sum of all their buffers: by gathering at one, and round a ring. One GPU is cut into slices.',
  params: {
    gpus: param.gpus('Ring', { least: 1, ordered: true, initial: 'all' }),
    algorithms: param.choices('Algorithms', ['naive', 'ring']),
    size: param.size('Size', { min: KiB, max: GiB, initial: RESNET_50 }),
    slices: param.integer('Slices, with one GPU', { min: 2, max: MAX_SLICES, initial: 4 }),
  },
  needs: { team: true },
  peersUsed: ({ gpus }) => gpus,
  facts: {
    size: fact('B', 'The size of the buffer on each device'),
    devices: fact('', 'How many GPUs or slices took part'),
    naiveRate: fact('GB/s', 'Algorithm bandwidth when gathering at one: the size over the time'),
    ringRate: fact('GB/s', 'Algorithm bandwidth round the ring: the size over the time'),
    ringTime: fact('us', 'One all-reduce round the ring'),
    busRate: fact('GB/s', "Bus bandwidth: the ring's algorithm bandwidth times 2(n−1)/n"),
    gain: fact('x', "The ring's rate over the rate when gathering at one"),
  },
  outcomes: {
    'ring-faster': 'The ring clearly beat gathering at one device.',
    'no-gain': 'The ring gained little or nothing on gathering at one device.',
    'one-algorithm': 'One algorithm ran, and every device ended with the exact sum.',
  },
  outcomesFor: ({ algorithms }) => (algorithms.length > 1 ? ['ring-faster', 'no-gain'] : ['one-algorithm']),

  async measure(lab, { gpus, algorithms, size, slices }) {
    const { verifier, recorder, trace } = lab;
    lab.step('Set up');
    const sliced = gpus.length === 1;
    const members = sliced
      ? createMembers(lab, lab.slicesOf(at(gpus, 0)).slice(0, slices), 'Slice')
      : createMembers(lab, gpus, 'GPU');

    for (const name of algorithms) {
      const title = `${ALGORITHMS[name].title}, on ${members.length} ${sliced ? 'slices' : 'GPUs'}`;
      lab.step(title);
      const team = new Team(lab, members);
      const buffer = team.allocateEach('buffer', size);
      const add: LaunchAdd = (member, sum, addend) =>
        team.launch(member, addWords, threadPerFourWords(sum.bytes / WORD), {
          sum,
          addend,
          words: sum.bytes / WORD,
        });
      const allReduce = ALGORITHMS[name].prepare(team, buffer, add);

      let total = { first: 0, step: 0 };
      async function refill() {
        total = { first: 0, step: 0 };
        for (const member of members)
          total = addPatterns(total, await verifier.fill(buffer(member), member.stream));
      }
      async function once() {
        allReduce();
        await team.synchronize();
      }
      async function takeSample() {
        await trace.whilePaused(refill);
        return gigabytesPerSecond(size, await stopwatch(lab, once));
      }
      async function check() {
        const verdicts = [];
        for (const member of members)
          verdicts.push(await verifier.check(buffer(member), total, member.stream));
        return verdicts.find(Boolean);
      }

      await measureAndVerify(
        lab,
        { name, title, labels: { devices: members.length }, unit: 'GB/s', usesHost: sliced },
        takeSample,
        check,
      );
      await recorder.timeline(
        title,
        members.map(({ stream }) => stream),
        once,
      );
      team.release();
    }
  },

  conclude(readings, { gpus, algorithms, size, slices }, topology) {
    const naiveRate = readings.find('naive');
    const ringRate = readings.find('ring');
    const devices = gpus.length > 1 ? gpus.length : slices;
    const gain = ratio(ringRate, naiveRate);
    const routes = gpus.map((gpu, place) => {
      const next = at(gpus, algorithms.includes('ring') ? (place + 1) % gpus.length : 0);
      return topology.peerRoute(gpu, next);
    });
    return {
      facts: {
        size,
        devices,
        naiveRate,
        ringRate,
        gain,
        ringTime: ratio(size / 1000, ringRate),
        busRate: ringRate && (ringRate.value * 2 * (devices - 1)) / devices,
      },
      outcome: algorithms.length === 1 ? 'one-algorithm' : (gain ?? 1) > 1.2 ? 'ring-faster' : 'no-gain',
      routes,
    };
  },
});
