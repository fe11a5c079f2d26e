import { defineKernel } from '../runtime/kernel';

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
