import { addToReport, defineKernel } from '../runtime/kernel';

export const ONE_THREAD = { blocks: 1, threads: 1 };

export const gate = defineKernel({
  name: 'gate',
  module: 'gate',
  signature: { flag: 'watch', ticket: 'u32', deadlineNs: 'u64', expired: 'write' },
  cost: () => ({}),
  waitsFor: ({ flag, ticket, deadlineNs }) => ({
    condition: () => flag.at(0) === ticket,
    deadlineMicroseconds: deadlineNs / 1000,
  }),
  reference: ({ flag, ticket, expired }) => expired.fill(flag.at(0) === ticket ? 0 : 1),
});

export const fillPattern = defineKernel({
  name: 'fillPattern',
  module: 'verify',
  signature: { data: 'write', words: 'u32', first: 'u32', step: 'u32' },
  cost: () => ({ efficiency: 0.7 }),
  reference: ({ data, first, step }) => data.fillPattern({ first, step }),
});

export const checkPattern = defineKernel({
  name: 'checkPattern',
  module: 'verify',
  signature: { data: 'read', words: 'u32', first: 'u32', step: 'u32', report: 'update' },
  cost: () => ({ efficiency: 0.5 }),
  reference: ({ data, first, step, report }) => addToReport(report, data.checkPattern({ first, step })),
});

export const copyWords = defineKernel({
  name: 'copyWords',
  module: 'copy',
  signature: { destination: 'write', source: 'read', words: 'u32' },
  cost: () => ({ efficiency: 0.88 }),
  reference: ({ destination, source }) => destination.copyFrom(source),
});

export const pauseThenWrite = defineKernel({
  name: 'pauseThenWrite',
  module: 'pause',
  signature: { nanoseconds: 'u64', answer: 'write', word: 'u32' },
  cost: ({ nanoseconds }) => ({ microseconds: nanoseconds / 1000 }),
  reference: ({ answer, word }) => answer.fill(word),
});

export const followChain = defineKernel({
  name: 'followChain',
  module: 'chain',
  signature: { chain: 'read', steps: 'u32', end: 'write' },
  cost: ({ steps }) => ({ dependentLoads: steps }),
  reference({ chain, steps, end }) {
    const words = chain.read();
    let index = 0;
    for (let step = 0; step < steps; step++) index = words[index] ?? 0;
    end.fill(index);
  },
});

export const raiseWords = defineKernel({
  name: 'raiseWords',
  module: 'add',
  signature: { data: 'update', words: 'u32', amount: 'u32' },
  cost: () => ({ efficiency: 0.85 }),
  reference: ({ data, amount }) => data.map(1, amount),
});

export const addWords = defineKernel({
  name: 'addWords',
  module: 'add',
  signature: { sum: 'update', addend: 'read', words: 'u32' },
  cost: () => ({ efficiency: 0.85 }),
  reference: ({ sum, addend }) => sum.add(addend),
});

/** One thread for every four words. */
export const quadGrid = (words: number) => threadEach(words / 4);

export const threadEach = (items: number) => ({ blocks: Math.ceil(items / 256), threads: 256 });
