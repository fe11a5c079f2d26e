import { defineKernel } from '../runtime/kernel';

export const pauseThenWrite = defineKernel({
  name: 'pauseThenWrite',
  module: 'pause',
  signature: { nanoseconds: 'u64', answer: 'write', word: 'u32' },
  cost: ({ nanoseconds }) => ({ microseconds: nanoseconds / 1000 }),
  reference: ({ answer, word }) => answer.fill(word),
});
