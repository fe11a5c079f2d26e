import { defineKernel } from '../runtime/kernel';

export const sumWords = defineKernel({
  name: 'sumWords',
  module: 'sum',
  signature: { data: 'read', words: 'u32', total: 'update' },
  cost: () => ({ efficiency: 0.92 }),
  reference: ({ data, total }) => total.map(1, data.sum()),
});
