import { at } from '../basics/lists';
import { formatQuantity, MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { churnAsOneStep } from '../kernels/churn';
import { peakGflops } from '../machine/abilities';
import { measureAndVerify, report, stopwatch } from '../measure/sampling';
import { hostTransfer, measureTransfers } from '../measure/transfers';
import { percent } from '../result/readings';
import { slowestGpuSensors } from '../result/sensors';
import { subrange, WORD } from '../runtime/memory';
import { mapPattern } from '../runtime/pattern';
import type { Memory } from '../runtime/runtime';
import { queueChurn } from '../team/churn';
import { createMembers, Team } from '../team/team';

const TASKS = 4 * MiB;
/** At the rated clock. Long enough for a resting GPU to reach it. */
const WORK_MICROSECONDS = 15_000;
const LONGEST_MICROSECONDS = 60_000;

export default defineExperiment({
  id: 'health',
  version: 1,
  title: 'Check one GPU',
  summary:
    'A quick look at one GPU by itself: its link each way, its own memory, and its arithmetic with the clock that it runs at.',
  params: { gpu: param.gpu() },
  needs: {},
  facts: {
    upload: fact('GB/s', 'Pinned memory to the GPU'),
    download: fact('GB/s', 'The GPU to pinned memory'),
    shareOfCeiling: fact('%', "The slower of those over the route's ceiling"),
    localCopy: fact('GB/s', "A copy within the GPU's memory"),
    arithmetic: fact('GFLOPS', 'Integer multiply-adds, each counted as two operations'),
    clock: fact('MHz', 'The clock while it computed'),
    power: fact('W', 'What it drew then'),
    otherProcesses: fact('', 'Other programs that were using the GPU'),
  },
  outcomes: { checked: 'All the data arrived, and every result was right.' },

  async measure(lab, { gpu }) {
    const { runtime, verifier } = lab;
    const card = lab.card(gpu);
    const labels = { gpu };
    lab.step('Look for other programs');
    const others = runtime.processCount(gpu);
    if (others !== undefined)
      report(lab, { name: 'others', title: 'Other programs', labels, unit: '', unmodelled: true }, [others]);

    lab.step('Compute');
    const team = new Team(lab, createMembers(lab, [gpu], 'GPU'));
    const { leader } = team;
    // Larger than the cache, where the card has room for that.
    const size = Math.min(128 * MiB, Math.floor(card.memory / 16 / MiB) * MiB || MiB);
    const source = team.allocate('source', size, leader);
    const destination = team.allocate('destination', size, leader);
    const [input, output] = [source, destination].map((buffer) =>
      subrange(buffer, 0, Math.min(size, TASKS * WORD)),
    ) as [Memory, Memory];
    const words = input.bytes / WORD;
    const pattern = await verifier.fill(input, leader.stream);
    const compute = (steps: number) =>
      stopwatch(lab, () => {
        queueChurn(team, leader, output, input, steps);
        return team.synchronize();
      });
    // A short trial comes first, since on a crippled GPU the full work would make too long a launch.
    const rated = (250 * peakGflops(card) * WORK_MICROSECONDS) / words;
    const trial = Math.ceil(rated / 64);
    await compute(1);
    const steps = Math.ceil(Math.min(rated, (trial * LONGEST_MICROSECONDS) / (await compute(trial))));
    const wanted = mapPattern(pattern, ...churnAsOneStep(steps));
    await verifier.poison(output, leader.stream);
    async function takeSample() {
      const time = await compute(steps);
      lab.recorder.readSensors([gpu]);
      return (2 * words * steps) / time / 1000;
    }
    await measureAndVerify(
      lab,
      {
        name: 'arithmetic',
        title: `GPU ${gpu}, integer arithmetic`,
        labels,
        unit: 'GFLOPS',
        unmodelled: true,
      },
      takeSample,
      () => verifier.check(output, wanted, leader.stream),
    );

    lab.step('Copy');
    await measureTransfers(lab, [
      {
        name: 'local-copy',
        title: `GPU ${gpu}, within its memory`,
        labels,
        source,
        destination,
        stream: leader.stream,
      },
    ]);
    if (card.integrated)
      return lab.skip('Upload and download', "This GPU shares the CPU's memory, and has no link to measure.");
    for (const direction of ['upload', 'download'] as const) {
      await measureTransfers(lab, [
        hostTransfer(lab, {
          direction,
          gpu,
          size: Math.min(size, 16 * MiB),
          title: `GPU ${gpu}, ${direction}`,
        }),
      ]);
    }
  },

  conclude(readings, { gpu }, topology) {
    const upload = readings.find('upload');
    const download = readings.find('download');
    const sensors = readings.notebook.sensors ?? [];
    const { card } = at(topology.machine.gpus, gpu);
    const { clock, power } = slowestGpuSensors(sensors);
    const shown = (value: number | undefined, unit = '') =>
      value === undefined ? 'unknown' : formatQuantity({ value, unit });
    const rows = [
      ['Clock', shown(clock, 'MHz'), shown(card.clock, 'MHz')],
      ['Other programs on it', shown(readings.find('others')?.value), ''],
    ];
    return {
      facts: {
        upload,
        download,
        clock,
        power,
        shareOfCeiling:
          upload &&
          download &&
          percent(Math.min(upload.value, download.value), topology.hostRoute(gpu).ceiling),
        localCopy: readings.find('local-copy'),
        arithmetic: readings.find('arithmetic'),
        otherProcesses: readings.find('others')?.value,
      },
      outcome: 'checked',
      tables: [
        {
          title: 'While it worked',
          head: ['Reading', 'Found', 'Rated'],
          rows: rows.map((row) => row.map((text) => ({ text }))),
        },
      ],
      charted: readings
        .tried('upload')
        .concat(readings.tried('download'), readings.tried('local-copy'), readings.tried('arithmetic')),
    };
  },
});
