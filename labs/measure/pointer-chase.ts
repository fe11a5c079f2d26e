import { at, range } from '../basics/lists';
import { followChain } from '../kernels/chain';
import { ONE_THREAD } from '../kernels/grids';
import { gpuId, nodeId } from '../machine/topology';
import { WORD } from '../runtime/memory';
import type { Lab } from './lab';
import { report, sampleUntilStable } from './sampling';

/** Links are 256 bytes apart, so that no two share a cache line, and a launch visits none twice. */
const CHAIN = { links: 1024, wordsApart: 64, steps: 1000 };

/** Each link holds the index of the next. x → 5x + 1 passes through every link, in no steady stride. */
function makeChain(): { words: Uint32Array; last: number } {
  const words = new Uint32Array(CHAIN.links * CHAIN.wordsApart);
  for (const link of range(CHAIN.links)) {
    words[link * CHAIN.wordsApart] = ((5 * link + 1) % CHAIN.links) * CHAIN.wordsApart;
  }
  return { words, last: range(CHAIN.steps).reduce((index) => words[index] ?? 0, 0) };
}

/** Times one load from a node's memory, by following a chain in which each load waits for the last. */
export async function chasePointers(lab: Lab, gpu: number, node: number): Promise<void> {
  const { runtime, timer, verifier, topology } = lab;
  const { words, last } = makeChain();
  const title = `GPU ${gpu} reads ${topology.part(nodeId(node)).name}'s memory`;
  lab.step(title);
  const stream = runtime.streamCreate(gpu);
  const chain = lab.allocate('chain', 'pinned', words.byteLength, gpu, node);
  const end = lab.allocate('end', 'device', WORD, gpu);
  runtime.host.write(chain, words);
  await verifier.poison(end, stream);

  const enqueue = () =>
    runtime.launchKernel(followChain, ONE_THREAD, { chain, steps: CHAIN.steps, end }, stream);
  const takeSample = async () => [(1000 * at(await timer.gated([{ stream, enqueue }]), 0)) / CHAIN.steps];
  await lab.trace.whilePaused(() => timer.ungated([{ stream, enqueue }]));
  await takeSample();

  const route = { from: nodeId(node), to: gpuId(gpu) };
  const subject = { name: 'load', title, labels: { gpu }, unit: 'ns', route };
  const series = await sampleUntilStable(lab, [subject], takeSample);
  report(lab, subject, at(series, 0), await verifier.checkAgainst(end, Uint32Array.of(last), stream));
}
