import fc from 'fast-check';
import { Alias, parse, stringify } from 'yaml';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { parsePlan } from '../../server/content/plans';
import { parseMachineFile } from '../../server/files/machine-file';
import { lineOfKey, parseYaml, yamlWarnings } from '../../server/files/yaml';
import { GUIDE_FILES, lineWith } from '../support/guide';
import { builtInText } from '../support/machines';

const PLAN = GUIDE_FILES['plans/my-hour.yaml'];
const MACHINE = builtInText('dual-4090');
const readPlan = (text) =>
  parsePlan('mine', text, 'mine.yaml', new Set(['your-machine', 'pinned-memory', 'two-ways']));
const readMachine = (text) => parseMachineFile('mine', text, 'mine.yaml').machine;
const readAnything = (text) => parseYaml(z.unknown(), text, 'mine.yaml');

function problemsOf(read, text) {
  try {
    read(text);
    return [];
  } catch (error) {
    return error.problems;
  }
}

describe('text that needs quotes', () => {
  it.each([
    'Links: both ways',
    'Links:',
    '*Both* ways',
    '**Both ways**',
    '[Draft] Both ways',
    '[Draft]',
    '{{ name }}',
    '"Both" ways',
    "'Tis the season",
    '@home',
    '`memcpy` and more',
    '% of the ceiling',
    '> 16 GB/s',
    '- or not',
    '#1 in a series',
    '2024',
  ])('gets one error that says so: %s', (title) => {
    const problems = problemsOf(readPlan, PLAN.replace('My hour', title));
    expect(problems).toEqual([expect.stringMatching(/^mine.yaml:2: .*in quotes/)]);
    const [, cure] = /in quotes: (.*)$/.exec(problems[0]) ?? [];
    if (cure) expect(readPlan(PLAN.replace('My hour', cure)).title).toBe(title);
  });

  it.each([
    ['Lab #2', '"Lab #2"'],
    ['!Important news', '"!Important news"'],
    ['&c. and more', '"&c. and more"'],
  ])('gets a warning where YAML drops a part of it: %s', (title, cure) => {
    const warnings = yamlWarnings(PLAN.replace('My hour', title), 'mine.yaml');
    expect(warnings).toEqual([expect.stringMatching(/^mine.yaml:2: .* is lost/)]);
    expect(warnings[0]).toContain(cure);
  });

  it('gets no warning for a comment, or for an anchor that is used', () => {
    expect(yamlWarnings(`${MACHINE}a: &b c # why\nd: *b\n#e: f\n`, 'mine.yaml')).toEqual([]);
  });
});

describe('one slip gives one error, on its line', () => {
  const expectOneError = (read, text) => (from, to, cause) =>
    expect(problemsOf(read, text.replace(from, to))).toEqual([
      expect.stringMatching(`^mine.yaml:${lineWith(text, from)}: .*${cause.source}`),
    ]);

  it.each([
    ['version', ' version', /not lined up/],
    ['title: My hour', 'title:My hour', /put a space after the colon/],
    ['title: My hour', 'title My hour', /Add the colon/],
    ['title: My hour', 'title: "My hour', /" here is never closed/],
    ['title: My hour', 'title: "My hour”', /curly/],
    ['title: My hour', 'title: “Mine: an hour”', /curly quotes.*"Mine: an hour"/],
    ['title: My hour', 'title: "C:\\hour"', /single quotes/],
    ['summary', 'title', /"title" is given twice/],
    ['summary', '  summary', /indented more than the one above/],
    ['  - { minutes: 15', '\t- { minutes: 15', /tab/],
    ['  - { minutes: 15', '   - { minutes: 15', /not lined up/],
    ['Join }', 'Join', /{ here is never closed/],
    ['Join }', 'Join }}', /} closes nothing/],
    ['activity: Join', 'activty: Join', /no field called "activty"/],
    ['it once for', 'it once, for', /a text that has a comma needs quotes/],
    ['Run it once', 'Run it: once', /a text that has a colon needs quotes/],
  ])('in a plan: %j as %j', expectOneError(readPlan, PLAN));

  it.each([
    ['memory: 24GiB', 'memory: 24 apples', /"apples" is not a unit/],
    [
      'multiprocessors',
      'multiprocesors',
      /no field called "multiprocesors", and "multiprocessors" is missing/,
    ],
    ['link: *slot', 'link: *slit', /\*slit names no &slit above it/],
    ['intel-platform', 'Intel platform', /not allowed as a name/],
  ])('in a machine: %j as %j', expectOneError(readMachine, MACHINE));

  it('and any key can be found', () => {
    expect(lineOfKey(MACHINE, ['gpus', 0, 'card', 'clock'])).toBe(lineWith(MACHINE, 'clock:'));
  });
});

it('reads a plan that was copied with its code fence', () => {
  expect(readPlan(`\`\`\`\`yaml plans/my-hour.yaml\n${PLAN}\`\`\`\`\n`)).toEqual(readPlan(PLAN));
});

describe('a large file', () => {
  afterEach(() => vi.restoreAllMocks());
  const many = (count, each) => Array.from({ length: count }, (_, index) => each(index)).join('');

  /** The library's searches for a key, and ours for an issue's place, go through these. */
  function comparisonsIn(text) {
    const originals = { some: Array.prototype.some, find: Array.prototype.find };
    let count = 0;
    for (const [name, original] of Object.entries(originals)) {
      Array.prototype[name] = function (...given) {
        count += this.length;
        return original.apply(this, given);
      };
    }
    try {
      expect(problemsOf(readMachine, text)).not.toEqual([]);
    } finally {
      Object.assign(Array.prototype, originals);
    }
    return count;
  }

  it.each([
    ['keys', (count) => MACHINE + many(count, (index) => `k${index}: 1\n`)],
    ['keys in braces', (count) => `${MACHINE}k: {${many(count, (index) => `k${index},`)}}`],
    ['wrong values', (count) => `${MACHINE}defaults: {${many(count, (index) => `K${index},`)}}`],
  ])('of %s takes work in step with its size', (_, textOf) => {
    expect(comparisonsIn(textOf(2000))).toBeLessThan(2.5 * comparisonsIn(textOf(1000)));
  });

  it('of aliases is read with no search for each', () => {
    const search = vi.spyOn(Alias.prototype, 'resolve');
    const { list } = readAnything(`list: [${many(2000, (index) => `&a${index} ${index}, *a${index},`)}]`);
    expect(list).toHaveLength(4000);
    expect(list.at(-1)).toBe(1999);
    expect(search).not.toHaveBeenCalled();
  });

  const doubling = (around) =>
    `a0: &a0 {k: 1}\n${many(40, (n) => `a${n + 1}: &a${n + 1} ${around(`[*a${n}, *a${n}]`)}\n`)}`;

  it.each([
    ['aliases of aliases', doubling((list) => list), /may repeat at most 256\sKiB/],
    ['merges of merges', doubling((list) => `{<<: ${list}}`), /may repeat at most 256\sKiB/],
    [
      'a long text, repeated',
      `a: &a ${'x'.repeat(50_000)}\nb: [${'*a,'.repeat(50)}]`,
      /:2: .*at most 256\sKiB/,
    ],
    ['an alias in its own anchor', 'a: &a [*a]', /stands inside what it names/],
    ['lists in lists', `a: ${'['.repeat(5000)}`, /nested at most 40 deep/],
    ['lists as keys', 'a: {b: 1, [c]: 2}', /a key must be a name/],
  ])('of %s is refused, with the limit', (_, text, cause) => {
    expect(problemsOf(readAnything, text)).toEqual([expect.stringMatching(cause)]);
  });
});

it('reads aliases and merges as the library does', () => {
  const fields = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.oneof(fc.nat(9), fc.array(fc.boolean())), {
    noNullPrototype: true,
  });
  const property = fc.property(fields, fields, (one, other) => {
    const flow = (value) => stringify(value, { collectionStyle: 'flow', lineWidth: 0 });
    const text = `p: &x ${flow(one)}q: &y [*x]\nr: &x ${flow(other)}s: {a: 1, <<: *x}\nt: {<<: [*x, {c: 2}], u: *y}\n`;
    expect(readAnything(text)).toEqual(parse(text, { merge: true }));
  });
  fc.assert(property, { seed: 1 });
});
