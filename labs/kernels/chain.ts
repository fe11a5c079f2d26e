import { defineKernel } from '../runtime/kernel';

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
