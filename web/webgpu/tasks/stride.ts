import { range, unique } from '../../../labs/basics/lists';
import { formatNumber, MiB } from '../../../labs/basics/units';
import { WORD } from '../../../labs/runtime/memory';
import harness from '../shaders/stride.wgsl?raw';
import { measure, onGpu, subjectsOf } from '../measure/timing';
import { arrivingIn } from '../measure/transfers';
import { fill } from '../measure/verifier';
import { GROUP } from '../measure/lab';
import { Wrong, type Task } from './task';

/** A warp's threads, and also the words in a 128-byte line of memory. */
const WARP = 32;
const TURNS = 64;

/** It is the addresses that are marked and not the speed, which some adapters hardly show. */
export const stride: Task = {
  harness,
  async attempt(bench, code, starter) {
    const groups = 2 + Math.floor(Math.random() * 6);
    const turns = 33 + Math.floor(Math.random() * 30);
    const words = groups * GROUP * turns;
    const trace = bench.buffer(words * WORD);
    bench.dispatch(
      bench.launch(
        await bench.pipeline(code),
        [bench.buffer(WORD), trace, bench.holding([turns, 1])],
        groups,
      ),
    );
    const visited = await bench.read(trace);
    const seen = new Set(visited);
    const missed = range(words).find((word) => !seen.has(word));
    if (missed !== undefined)
      throw new Wrong(
        `With ${formatNumber(groups * GROUP)} threads and ${turns} turns, no thread ever takes word ${formatNumber(missed)}.`,
      );
    const linesOf = (warp: number) =>
      unique(visited.slice(warp * WARP, (warp + 1) * WARP).map((word) => word / WARP)).length;
    const lines = Math.max(...range(words / WARP).map(linesOf));
    if (lines > 1)
      throw new Wrong(
        `Every word is copied. But in one turn, ${WARP} neighbouring threads touch ${lines} lines of memory, where one would do.`,
      );

    const size = bench.fit(64 * MiB);
    const source = bench.buffer(size);
    const destination = bench.buffer(size);
    const arrival = arrivingIn(bench, destination, await fill(bench, source));
    const rate = subjectsOf(size, 'GB/s');
    for (const [name, title, text] of [
      ['before', 'Before: strided', starter],
      ['after', 'After: your order', code],
    ] as const) {
      const launch = bench.launch(
        await bench.pipeline(text),
        [source, destination, bench.holding([TURNS, 0])],
        size / WORD / TURNS / GROUP,
      );
      await measure(bench, rate(name, title), { timed: onGpu(bench, launch), ...arrival });
    }
  },
};
