import { formatNumber, MiB } from '../../../labs/basics/units';
import { WORD } from '../../../labs/runtime/memory';
import { sumOfPattern } from '../../../labs/runtime/pattern';
import { measure, subjectsOf } from '../measure/timing';
import { addUp, sumOnCpu, sumOnGpu } from '../measure/sums';
import { fill } from '../measure/verifier';
import { awkwardLength, pipelineWith, randomWords, Wrong, type Task } from './task';

export const sum: Task = {
  async attempt(bench, code) {
    const pipeline = await pipelineWith(bench, code, 'read-only-storage', 'storage');
    const words = randomWords(awkwardLength());
    const trial = sumOnGpu(bench, bench.holding(words), addUp(words), pipeline);
    await trial.timed(1);
    const wrong = await trial.check();
    if (wrong) throw new Wrong(`It was given ${formatNumber(words.length)} random words. ${wrong.failed}`);

    const size = bench.fit(64 * MiB);
    const data = bench.buffer(size);
    const wanted = sumOfPattern(await fill(bench, data), size / WORD);
    const time = subjectsOf(size, 'us', 'before');
    await measure(
      bench,
      time('before', 'Before: read it all back, and add it up'),
      sumOnCpu(bench, data, wanted),
    );
    await measure(bench, time('after', 'After: your shader'), sumOnGpu(bench, data, wanted, pipeline));
  },
};
