// The test programs. Each right one has beside it what it printed when nvcc compiled it for an H200, except for
// managed.cu, whose output follows from its source. Each wrong one marks the lines that the lab must name.
import { basename } from 'node:path';

const byName = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [basename(path).split('.')[0], text]));

const outputs = byName(import.meta.glob('./right/*.out', { query: '?raw', import: 'default', eager: true }));
const right = byName(import.meta.glob('./right/*.cu', { query: '?raw', import: 'default', eager: true }));
const wrong = byName(import.meta.glob('./wrong/*.cu', { query: '?raw', import: 'default', eager: true }));

export const RIGHT = Object.entries(right).map(([name, program]) => ({
  name,
  program,
  stdout: outputs[name],
  managed: program.includes('cudaMallocManaged'),
  twoSizes: name === 'pointers-in-memory',
}));

/** "// error race: some words" marks the diagnostic's line, and "// other" its other line. */
export const WRONG = Object.entries(wrong).map(([name, program]) => {
  const lines = program.split('\n');
  const mark = /\/\/ (?:other, )?(error|warning) ([\w-]+): (.*)$/;
  const line = lines.findIndex((text) => mark.test(text)) + 1;
  const otherLine = lines.findIndex((text) => text.includes('// other')) + 1;
  const [, severity, code, words] = mark.exec(lines[line - 1]);
  return { name, program, words, expected: { severity, code, line, otherLine: otherLine || undefined } };
});

export const wrongProgram = (name) => wrong[name];
export const rightProgram = (name) => right[name];
