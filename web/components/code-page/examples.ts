// The programs that a learner can start from. The first line of each is its title.
import { at } from '../../../labs/basics/lists';

const TEXTS = import.meta.glob<string>('./examples/*.cu', { query: '?raw', import: 'default', eager: true });
const ORDER = [
  'add-vectors',
  'pinned-memory',
  'overlap',
  'missing-event',
  'peer-copy',
  'all-gpus',
  'managed-memory',
];

export const EXAMPLES = ORDER.map((name) => {
  const text = TEXTS[`./examples/${name}.cu`] ?? '';
  return { file: `${name}.cu`, title: at(text.split('\n'), 0).slice('// '.length), text };
});
