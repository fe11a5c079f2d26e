import { formatNumber, MiB } from '../../../labs/basics/units';
import { sumOf } from '../../../labs/runtime/pattern';
import { WORD } from '../../../labs/runtime/rules';
import { measure, subjectsOf } from '../stopwatches';
import { addUp, sumOnCpu, sumOnGpu } from '../sums';
import { fill } from '../verifier';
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
    const wanted = sumOf(await fill(bench, data), size / WORD);
    const time = subjectsOf(size, 'us', 'before');
    await measure(
      bench,
      time('before', 'Before: read it all back, and add it up'),
      sumOnCpu(bench, data, wanted),
    );
    await measure(bench, time('after', 'After: your shader'), sumOnGpu(bench, data, wanted, pipeline));
  },
};
