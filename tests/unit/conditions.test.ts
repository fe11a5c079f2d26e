// What a lesson's text assumes: how it is read, and when it holds.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { allHold } from '../../labs/lesson/conditions';
import { OPERATORS } from '../../labs/lesson/prose';
import { compileLesson } from '../../server/content/compile-lesson';
import { lessonText } from '../support/content';
import { builtIn } from '../support/machines';

const machines = new Map(['teaching-rig', 'dual-v100'].map((id) => [id, { machine: builtIn(id) }]));
const context = { machines, terms: new Set(), lessons: new Set(), render: () => '' };

const RUNS = `::run{id=copy experiment=host-copy on=teaching-rig}
::run{id=peers experiment=peer-verify on=dual-v100 adjust=changes}
`;
const compile = (body) => compileLesson('mine', 'mine.md', lessonText(RUNS + body), context).lesson;
const conditionsOf = (text) => compile(`:::when{assumes="${text}"}\nSo.\n:::`).blocks.at(-1).assumes;

const rate = (value) => ({ value, unit: 'GB/s' });
const COPY = {
  machine: 'teaching-rig',
  source: 'simulated',
  status: 'ok',
  outcome: 'pinned-faster',
  changed: [],
  params: { gpu: 3, methods: ['pageable', 'pinned'], sweep: false },
  facts: { size: { value: 2 ** 24, unit: 'B' }, pinnedUpload: rate(26), pageableUpload: rate(6) },
};
const PEERS = { status: 'corrupt', changed: ['changes'], changes: ['move-card', 'new-bios'], facts: {} };
const MACHINE = { facts: { gpuCount: { value: 7, unit: '' }, gpuName: 'A' } };

const holds = (text, runs = { copy: COPY, peers: PEERS }) =>
  allHold(conditionsOf(text), { runs, machine: MACHINE });

describe('a condition', () => {
  it.each([
    ['copy', true],
    ['peers', false],
    ['copy.size=16MiB', true],
    ['copy.size>16MiB', false],
    ['copy.pinnedUpload>25000MB/s', true],
    ['copy.pinnedUpload>copy.pageableUpload', true],
    ['copy.pinnedUpload<=copy.pageableUpload', false],
    ['copy.gpu>=3', true],
    ['copy.methods=pinned,pageable', true],
    ['copy.methods=pinned', false],
    ['copy.sweep=false', true],
    ['copy.machine!=teaching-rig', false],
    ['copy.source=simulated', true],
    ['copy.outcome=pinned-faster', true],
    ['peers.outcome=corrupt', true],
    ['peers.changes=new-bios,move-card', true],
    ['peers.changes=new-bios', false],
    ['peers.changes=none', false],
    ['copy.changes=none', true],
    ['machine.gpuCount>1', true],
    ['machine.gpuName=A', true],
    ['copy copy.gpu=3', true],
    ['copy copy.gpu=2', false],
  ])('%s is %s', (text, expected) => expect(holds(text)).toBe(expected));

  it.each(OPERATORS)(
    'with %s is false of a fact that is absent, on either side, and of a run not made',
    (operator) => {
      expect(holds(`copy.ceiling${operator}30`)).toBe(false);
      expect(holds(`copy.pinnedUpload${operator}copy.ceiling`)).toBe(false);
      expect(holds(`copy.gpu${operator}3`, {})).toBe(false);
    },
  );

  it('compares as arithmetic does, in any unit and against another fact', () => {
    const megabytes = fc.integer({ min: 1, max: 12 }).map((count) => count * 500);
    fc.assert(
      fc.property(megabytes, megabytes, fc.constantFrom(...OPERATORS), (left, right, operator) => {
        const expected = {
          '<': left < right,
          '<=': left <= right,
          '>': left > right,
          '>=': left >= right,
          '=': left === right,
          '!=': left !== right,
        }[operator];
        const facts = { pinnedUpload: rate(left / 1000), pageableUpload: rate(right / 1000) };
        for (const against of [`${right}MB/s`, `${right / 1000}`, 'copy.pageableUpload'])
          expect(holds(`copy.pinnedUpload${operator}${against}`, { copy: { ...COPY, facts } })).toBe(
            expected,
          );
      }),
      { seed: 13 },
    );
  });

  it('takes two lists as equal when they hold the same GPUs, in whatever order', () => {
    const list = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 2 });
    fc.assert(
      fc.property(list, list, (picked, wanted) => {
        const same = picked.length === wanted.length && picked.every((gpu) => wanted.includes(gpu));
        const runs = { peers: { ...PEERS, params: { gpus: picked } } };
        expect(holds(`peers.gpus=${wanted}`, runs)).toBe(same);
        expect(holds(`peers.gpus!=${wanted}`, runs)).toBe(!same);
      }),
      { seed: 13 },
    );
  });
});

describe('a condition that cannot be read is refused with its line', () => {
  it.each([
    ['copy.size > 1MiB', /"copy.size" is neither a run's id nor a comparison/],
    ['cpoy.size>1MiB', /"cpoy"/],
    ['copy.speed>1', /unknown fact "copy.speed"/],
    ['copy.size>3us', /us|µs/],
    ['copy.size>copy.pinnedUpload', /GB\/s/],
    ['copy.size>machine.gpuName', /is a name, not a number/],
    ['copy.methods>pinned', /compared with = or !=/],
    ['copy.methods=pigeon', /must be one of/],
    ['copy.machine=mainframe', /"mainframe"/],
    ['copy.outcome=won', /"won"/],
    ['peers.changes=new-card', /"new-card"/],
    ['peers.changes>none', /compared with = or !=/],
  ])('%s', (text, message) => {
    expect(() => conditionsOf(text)).toThrow(message);
    expect(() => conditionsOf(text)).toThrow(/^mine.md:10: /);
  });

  it('as is a comparison on a guess', () => {
    const guess = ':::predict{id=guess fact=copy.size assumes="peers.wrongPaths=0"}\nHow?\n:::';
    expect(() => compile(guess)).toThrow(/mine.md:10: a guess may assume only the ids of runs/);
  });
});
