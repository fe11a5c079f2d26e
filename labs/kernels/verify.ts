import { addToReport, defineKernel } from '../runtime/kernel';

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
