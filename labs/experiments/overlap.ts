// Times upload, kernel and download by the CPU's clock. Each stage has its own stream, and events pass each chunk
// from one to the next. With one chunk the stages run in turn. With several, they overlap.
import { at } from '../basics/lists';
import { sum } from '../basics/statistics';
import { MiB } from '../basics/units';
import { defineExperiment, fact } from '../definition/experiment';
import * as param from '../definition/params';
import { summaryOfSmallGain } from '../definition/summaries';
import { patternAfterChurn } from '../kernels/churn';
import { gpuId } from '../machine/topology';
import { measureAndVerify, stopwatch } from '../measure/sampling';
import { splitEvenly } from '../measure/split';
import { ratio } from '../result/readings';
import { subrangeOfItems, WORD } from '../runtime/memory';
import { queueChurn } from '../team/churn';
import { createMembers, Team, type Member } from '../team/team';

const STAGES = ['Upload', 'Compute', 'Download'];
const CHUNK_ALIGNMENT_WORDS = 64;
/** Overlapping wins if it is more than this many times as quick. */
const CLEARLY_FASTER = 1.25;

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
  workload: ['size', 'work'],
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
    'little-gain': 'Overlapping gained little or nothing, or was slower.',
  },

  async measure(lab, { gpu, size, work, chunks }) {
    const { verifier, recorder } = lab;
    lab.step('Set up');
    // One GPU's three streams, as the three members of a team.
    const members = createMembers(lab, [gpu, gpu, gpu], 'GPU');
    const stages = members.map((member) => ({ ...member, name: at(STAGES, member.index) }));
    const team = new Team(lab, stages);
    const [upload, compute, download] = stages as [Member, Member, Member];
    const source = team.allocate('source', size, upload, 'pinned');
    const result = team.allocate('result', size, upload, 'pinned');
    const input = team.allocate('input', size, upload);
    const output = team.allocate('output', size, upload);
    const pattern = await verifier.fill(source, upload.stream);
    const wanted = patternAfterChurn(pattern, work);

    function runPipeline(chunkCount: number) {
      for (const chunk of splitEvenly(size / WORD, chunkCount, CHUNK_ALIGNMENT_WORDS)) {
        team.copy(upload, subrangeOfItems(input, chunk), subrangeOfItems(source, chunk));
        team.recordReady(upload);

        team.waitUntilReady(compute, upload);
        queueChurn(team, compute, subrangeOfItems(output, chunk), subrangeOfItems(input, chunk), work);
        team.recordReady(compute);

        team.waitUntilReady(download, compute);
        team.copy(download, subrangeOfItems(result, chunk), subrangeOfItems(output, chunk));
      }
      return team.synchronize();
    }

    async function measurePipeline(name: string, title: string, chunkCount: number) {
      lab.step(title);
      await verifier.poison(result, upload.stream);
      async function takeSample() {
        await lab.trace.whilePaused(() => verifier.poison(input, upload.stream));
        await lab.trace.whilePaused(() => verifier.poison(output, upload.stream));
        return stopwatch(lab, () => runPipeline(chunkCount));
      }
      const subject = { name, title, labels: { gpu }, unit: 'us', usesHost: true };
      const check = () => verifier.check(result, wanted, download.stream);
      const time = await measureAndVerify(lab, subject, takeSample, check);
      await recorder.timeline(title, [upload.stream], () => runPipeline(chunkCount), time);
    }

    await measurePipeline('serial', 'In turn', 1);
    await measurePipeline('overlapped', `Overlapped, in ${chunks} chunks`, chunks);
  },

  conclude(readings, { gpu, chunks }, topology) {
    const serialTime = readings.find('serial');
    const overlappedTime = readings.find('overlapped');
    const gain = ratio(serialTime, overlappedTime);
    const serialSpans = readings.notebook.timelines?.[0]?.spans ?? [];
    const stageTimes = STAGES.map((stage) => {
      const spans = serialSpans.filter(({ lane }) => lane === stage);
      return sum(spans.map(({ start, end }) => end - start));
    });
    const longestStage = Math.max(...stageTimes);
    // The timeline's events add time of their own, so short stages can seem to take longer than the whole job did.
    const allStages = Math.min(sum(stageTimes), serialTime?.value ?? Infinity);
    const bestGain = Math.max(1, allStages / longestStage);
    const wins = (gain ?? 1) > CLEARLY_FASTER;
    const host = topology.hostOf(gpu);
    return {
      facts: { chunks, serialTime, overlappedTime, gain, longestStage, bestGain },
      outcome: wins ? 'overlap-wins' : 'little-gain',
      summary: wins ? undefined : summaryOfSmallGain('Overlapping', 'running the stages in turn', gain),
      routes: [
        { from: host, to: gpuId(gpu) },
        { from: gpuId(gpu), to: host },
      ],
    };
  },
});
