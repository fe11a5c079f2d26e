import { at } from '../basics/lists';
import { sum } from '../basics/statistics';
import { MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { churnAsOneStep } from '../kernels/churn';
import { measureAndVerify, stopwatch } from '../measure/sampling';
import { splitEvenly } from '../measure/split';
import { ratio } from '../result/readings';
import { subrangeOfItems, WORD } from '../runtime/memory';
import { mapPattern } from '../runtime/pattern';
import { queueChurn } from '../team/churn';
import { createMembers, Team, type Member } from '../team/team';

const STAGES = ['Upload', 'Compute', 'Download'];

export default defineExperiment({
  id: 'overlap',
  version: 1,
  title: 'Overlap copies with computing',
  summary:
    'Uploads a buffer, works on it and downloads it: first in turn, then in chunks on three streams, so that all three happen at once.',
  params: {
    gpu: param.gpu(),
    size: param.size('Size', { min: MiB, max: 256 * MiB, initial: 64 * MiB }),
    work: param.integer('Steps for each word', { min: 1, max: 20_000, initial: 1400 }),
    chunks: param.integer('Chunks', { min: 2, max: 64, initial: 8 }),
  },
  needs: { discreteGpu: true },
  facts: {
    chunks: fact('', 'How many chunks the pipeline had'),
    serialTime: fact('us', 'Upload, compute and download in turn'),
    overlappedTime: fact('us', 'The same work in chunks, on three streams'),
    gain: fact('x', 'The time in turn over the overlapped time'),
    longestStage: fact('us', 'The longest of the three stages, by itself'),
    bestGain: fact('x', 'The gain if all else hid behind that stage'),
  },
  outcomes: {
    'overlap-wins': 'Overlapping the three stages was clearly faster.',
    'little-gain': 'Overlapping gained little.',
  },

  async measure(lab, { gpu, size, work, chunks }) {
    const { verifier, recorder } = lab;
    lab.step('Set up');
    // One GPU's three streams, as the three members of a team.
    const team = new Team(
      lab,
      createMembers(lab, [gpu, gpu, gpu], 'GPU').map((member) => ({
        ...member,
        name: at(STAGES, member.index),
      })),
    );
    const [up, compute, down] = team.members as [Member, Member, Member];
    const source = team.allocate('source', size, up, 'pinned');
    const result = team.allocate('result', size, up, 'pinned');
    const input = team.allocate('input', size, up);
    const output = team.allocate('output', size, up);
    const wanted = mapPattern(await verifier.fill(source, up.stream), ...churnAsOneStep(work));

    function pipeline(pieces: number) {
      for (const piece of splitEvenly(size / WORD, pieces, 64)) {
        team.copy(up, subrangeOfItems(input, piece), subrangeOfItems(source, piece));
        team.recordReady(up);
        team.waitUntilReady(compute, up);
        queueChurn(team, compute, subrangeOfItems(output, piece), subrangeOfItems(input, piece), work);
        team.recordReady(compute);
        team.waitUntilReady(down, compute);
        team.copy(down, subrangeOfItems(result, piece), subrangeOfItems(output, piece));
      }
      return team.synchronize();
    }

    for (const [name, title, pieces] of [
      ['serial', 'In turn', 1],
      ['overlapped', `Overlapped, in ${chunks} chunks`, chunks],
    ] as const) {
      lab.step(title);
      const subject = { name, title, labels: { gpu }, unit: 'us', usesHost: true };
      async function takeSample() {
        for (const buffer of [input, output])
          await lab.trace.whilePaused(() => verifier.poison(buffer, up.stream));
        return stopwatch(lab, () => pipeline(pieces));
      }
      await verifier.poison(result, up.stream);
      const time = await measureAndVerify(lab, subject, takeSample, () =>
        verifier.check(result, wanted, down.stream),
      );
      await recorder.timeline(title, [up.stream], () => pipeline(pieces), time);
    }
  },

  conclude(readings, { gpu, chunks }, topology) {
    const serialTime = readings.find('serial');
    const overlappedTime = readings.find('overlapped');
    const spans = readings.notebook.timelines?.[0]?.spans ?? [];
    const stages = STAGES.map((stage) =>
      sum(spans.map(({ lane, start, end }) => (lane === stage ? end - start : 0))),
    );
    const gain = ratio(serialTime, overlappedTime);
    const longestStage = Math.max(...stages);
    const host = topology.hostOf(gpu);
    const here = `gpu${gpu}`;
    return {
      facts: { chunks, serialTime, overlappedTime, gain, longestStage, bestGain: sum(stages) / longestStage },
      outcome: (gain ?? 1) > 1.25 ? 'overlap-wins' : 'little-gain',
      routes: [
        { from: host, to: here },
        { from: here, to: host },
      ],
    };
  },
});
