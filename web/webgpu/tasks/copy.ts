import { formatNumber, MiB } from '../../../labs/basics/units';
import { WORD } from '../../../labs/runtime/memory';
import { POISON } from '../../../labs/runtime/pattern';
import { eachInTurn, measure, onGpu, subjectsOf } from '../measure/timing';
import { arrivingIn } from '../measure/transfers';
import { fill, groupsFor, poison } from '../measure/verifier';
import { GROUP } from '../measure/lab';
import { awkwardLength, pipelineWith, randomWords, Wrong, type Task } from './task';

export const copy: Task = {
  async attempt(bench, code) {
    const pipeline = await pipelineWith(bench, code, 'read-only-storage', 'storage');
    const sent = randomWords(awkwardLength());
    const groups = 3 + Math.floor(Math.random() * 5);
    const landing = bench.buffer(sent.byteLength);
    await poison(bench, landing);
    bench.dispatch(bench.launch(pipeline, [bench.holding(sent), landing], groups));
    const arrived = await bench.read(landing);
    const first = sent.findIndex((word, index) => word !== arrived[index]);
    if (first >= 0) {
      const [words, threads, word] = [sent.length, groups * GROUP, first].map(formatNumber);
      throw new Wrong(
        `With ${words} words and ${threads} threads, word ${word} ${arrived[first] === POISON ? 'was never written' : 'is not the one that was sent'}.`,
      );
    }

    const size = bench.fit(64 * MiB);
    const source = bench.buffer(size);
    const destination = bench.buffer(size);
    const array = new Uint32Array(size / WORD);
    const arrival = arrivingIn(bench, destination, await fill(bench, source));
    const rate = subjectsOf(size, 'GB/s', 'before');
    const roundTrip = eachInTurn(bench, async () => {
      bench.device.queue.writeBuffer(destination, 0, await bench.read(source, array));
      await bench.finish();
    });
    await measure(bench, rate('before', 'Before: out to the CPU and back'), { timed: roundTrip, ...arrival });
    const timed = onGpu(bench, bench.launch(pipeline, [source, destination], groupsFor(bench, size)));
    await measure(bench, rate('after', 'After: your shader'), { timed, ...arrival });
  },
};
