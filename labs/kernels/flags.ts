import { defineKernel, type Words } from '../runtime/kernel';

const allHold = (flags: Words, ticket: number) => flags.read().every((flag) => flag === ticket);

export const raiseFlag = defineKernel({
  name: 'raiseFlag',
  module: 'flags',
  signature: { flag: 'signal', ticket: 'u32' },
  cost: () => ({}),
  reference: ({ flag, ticket }) => flag.fill(ticket),
});

export const awaitFlags = defineKernel({
  name: 'awaitFlags',
  module: 'flags',
  signature: { flags: 'watch', count: 'u32', ticket: 'u32', deadlineNs: 'u64', expired: 'update' },
  cost: () => ({}),
  waitsFor: ({ flags, ticket, deadlineNs, expired }) => ({
    condition: () => expired.at(0) !== 0 || allHold(flags, ticket),
    deadlineMicroseconds: deadlineNs / 1000,
  }),
  reference({ flags, ticket, expired }) {
    const gaveUp = !allHold(flags, ticket);
    expired.fill(expired.at(0) || Number(gaveUp));
  },
});
