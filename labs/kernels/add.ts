import { defineKernel } from '../runtime/kernel';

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
