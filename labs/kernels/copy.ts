import { defineKernel } from '../runtime/kernel';

export const copyWords = defineKernel({
  name: 'copyWords',
  module: 'copy',
  signature: { destination: 'write', source: 'read', words: 'u32' },
  cost: () => ({ efficiency: 0.88 }),
  reference: ({ destination, source }) => destination.copyFrom(source),
});
