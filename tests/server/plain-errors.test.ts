import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import * as edits from '../../labs/builder/edits';
import { WEBGPU_REPORT } from '../release/requests';
import { serveClass } from '../support/class';
import { lanelab } from '../support/lab';
import { builtIn } from '../support/machines';

const STOCK_WORDING =
  /Too (big|small)|Invalid (input|option|string|number|key|value|ISO|discrim)|Unrecognized key|expected \w+, received|\[object |undefined/;

const LESSON = '/lessons/your-machine';
const RUN = {
  experiment: 'host-copy',
  machine: 'teaching-rig',
  changes: [],
  exercise: { lesson: 'a', id: 'b' },
};
const asIs = (body) => body;
const asFile = (data) => ({ text: JSON.stringify(data) });
const recording = JSON.parse(readFileSync('content/recordings/h200.json', 'utf8'));

/** A request of each shape, and how it is sent once junk has been put into it. */
const REQUESTS = [
  ['POST', '/runs', { ...RUN, params: { size: 4096, methods: ['pinned'], gpu: 0 } }],
  ['POST', '/runs', { ...RUN, experiment: 'training', params: { devices: [1, 2], scaling: 'weak' } }],
  ['POST', '/runs', { ...RUN, experiment: 'all-reduce', params: { gpus: [0, 1] } }],
  ['POST', '/browser-runs', WEBGPU_REPORT],
  ['POST', `${LESSON}/inside-guess/guess`, { value: [1, 2] }],
  ['POST', `${LESSON}/gap/answer`, { response: '1' }],
  ['PUT', `${LESSON}/gap/draft`, { text: '' }],
  ['POST', '/machines', { text: '', fileName: 'a' }],
  ['POST', '/machines', builtIn('dual-4090'), asFile],
  ['POST', '/machines', { ...recording, results: recording.results.slice(0, 1) }, asFile],
  ['PUT', '/machines/selected', { id: 'a' }],
  ['POST', '/import', { text: '' }],
  ['POST', '/mysteries/1/verdict', { cause: 'a', part: 'b' }],
  ['POST', '/join', { code: 'a', nickname: 'b' }],
  ['PATCH', '/class', { paused: false, plan: 'a', gpus: [0] }],
  ['POST', '/class/runs', { lesson: 'a', id: 'b' }],
];

function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return [[]];
  const below = Object.entries(value).flatMap(([key, child]) => pathsIn(child).map((path) => [key, ...path]));
  return [[], ['stray'], ...below];
}

function replaced(value, [key, ...rest], junk) {
  if (key === undefined) return junk;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  copy[key] = replaced(value[key], rest, junk);
  return copy;
}

const junk = fc.oneof(
  fc.constantFrom(undefined, null, true, '', 'x'.repeat(500), -1, 0.5, 1e20, [], {}, Array(200).fill(0)),
  fc.jsonValue({ maxDepth: 2 }),
);

describe('a refusal', () => {
  let lab;
  beforeAll(async () => (lab = await serveClass()));
  afterAll(() => lab.stop());
  const refusalOf = async (...request) => (await lab.instructor.send(...request)).body.error?.message;

  it.each(REQUESTS.map(([method, route, body, pack = asIs]) => ({ method, route, body, pack })))(
    'of junk in $method $route is in plain words',
    async ({ method, route, body, pack }) => {
      let refusals = 0;
      const property = fc.asyncProperty(fc.constantFrom(...pathsIn(body)), junk, async (path, value) => {
        const reply = await lab.instructor.send(method, route, pack(replaced(body, path, value)));
        if (!reply.body.error) return;
        refusals++;
        expect(reply.status).toBeLessThan(500);
        expect(reply.body.error.message).not.toMatch(STOCK_WORDING);
      });
      await fc.assert(property, { numRuns: pack === asFile ? 300 : 60 });
      expect(refusals).toBeGreaterThan(20);
    },
  );

  it.each([[1e20], [0], ['ten'], [[1, null]]])('of the guess %j is a sentence', async (value) => {
    expect(await refusalOf('POST', `${LESSON}/inside-guess/guess`, { value })).toBe(
      'A guess must be a number above zero, and no more than a million billion.',
    );
  });

  it('of a browser’s wrong data asks what was wrong with it', async () => {
    const report = replaced(WEBGPU_REPORT, ['measurements', 0, 'value'], null);
    expect(await refusalOf('POST', '/browser-runs', report)).toBe(
      'measurements[0].mismatch: is needed to say what was wrong, since the value is null',
    );
  });

  it('of a query says what it takes', async () => {
    expect(await refusalOf('GET', '/export?format=xml')).toBe(
      'format: must be one of csv, json; runs: is missing',
    );
  });

  it('on the command line counts a list’s entries from one', async () => {
    const { code, stderr } = await lanelab(
      'run training --machine teaching-rig --set devices=1,99'.split(' '),
    );
    expect(code).toBe(2);
    expect(stderr).toContain('devices, entry 2: must be a whole number between 1 and 16');
  });

  it('in the builder names the part that there is no room for', () => {
    const addSwitches = (machine) => {
      for (let added = 0; added < 65; added++) edits.addSwitch('bridge0')(machine);
    };
    expect(() => edits.applyEdit(builtIn('starter-box'), addSwitches)).toThrow(
      'A machine has 64 switches at most.',
    );
  });
});
