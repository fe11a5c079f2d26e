import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fitParams, resolveGpus } from '../../labs/definition/gpu-params';
import { controlsOf } from '../../labs/definition/params';
import { findExperiment } from '../../labs/experiments';
import { unmetNeed } from '../../labs/machine/needs';
import { recordedResult } from '../../labs/run/recording';
import { root } from '../../server/basics/paths';
import { liveRuns } from '../../server/cli/lesson-runs';
import { compileLesson } from '../../server/content/compile-lesson';
import { QUESTION_KINDS } from '../../server/content/compile-question';
import { Library } from '../../server/content/library';
import { parseMachineFile } from '../../server/files/machine-file';
import { ContentError } from '../../server/files/read-text';
import { savedParse } from '../../server/files/saved-parses';
import { render } from '../../server/markdown/render';
import { folderOf, lessonText } from '../support/content';
import { lanelab } from '../support/lab';
import { builtIn, builtInText } from '../support/machines';

const { machines } = new Library();
const context = { machines, terms: new Set(['host']), lessons: new Set(['lanes']), render };
const compileText = (text) => compileLesson('mine', 'mine.md', text, context);
const compile = (body) => compileText(lessonText(body));

const RUN = '::run{id=copy experiment=device-copy}\n';
const WHEN = ':::when{run=copy outcome=memory-bound,fits-in-cache}\nIt ran at {{ copy.copyRate }}.\n:::\n';
const NUMBER = (attributes) => `::::number{id=q ${attributes}}\nHow?\n\n:::explain\nSo.\n:::\n::::\n`;

/** Either it reads, or the error names a line of the file. */
function readsOrExplains(read, file) {
  try {
    expect(read()).toBeDefined();
  } catch (error) {
    expect(error).toBeInstanceOf(ContentError);
    for (const problem of error.problems) expect(problem).toMatch(new RegExp(`^${file}:\\d+: `));
  }
}

function damaged(text) {
  const edit = fc.tuple(
    fc.nat(text.length),
    fc.nat(12),
    fc.constantFrom('', ':', '\n', '{', '}}', '"', '- ', '&a', '*', '0', '\t', '['),
  );
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), text),
    );
}

describe('lessons', () => {
  it('become blocks, with facts left for the page to fill', () => {
    const { blocks } = compile(`Hello.\n\n## Part\n\n${RUN}\n${WHEN}`).lesson;
    expect(blocks.map(({ kind }) => kind)).toEqual(['prose', 'heading', 'run', 'when']);
    expect(blocks[2]).toMatchObject({ params: { size: 2 ** 27 }, fallback: 'teaching-rig' });
    expect(blocks[3].html).toBe('<p>It ran at <lab-value of="copy" fact="copyRate"></lab-value>.</p>');
  });

  it('keep HTML and ratios as text, and leave code alone', () => {
    const [{ html }] = compile('A 1:2 mix <img src=x onerror=go()> and `{{ a.b }}`.\n\n<script>go()</script>')
      .lesson.blocks;
    expect(html).toContain('A 1:2 mix &#x3C;img src=x onerror=go()> and <code>{{ a.b }}</code>');
    expect(html).not.toMatch(/<(img|script)/);
  });

  it('link terms and lessons', () => {
    expect(compile('[a](term:host) [b](lesson:lanes)').lesson.blocks[0].html).toBe(
      '<p><lab-term term="host">a</lab-term> <a href="/lessons/lanes">b</a></p>',
    );
  });

  it.each([
    [`${RUN}\n${WHEN}\n{{ copy.speed }}`, /mine.md:14: unknown fact "copy.speed". device-copy gives: size/],
    ['{{ machine.colour }}', /mine.md:8: unknown fact "machine.colour"/],
    ['{{ gone.copyRate }}', /no run has that id/],
    ['::::matrix{id=q machine=teaching-rig gpus=0,9}\nQ\n::::', /no part called "gpu9"/],
    ['::::link{id=q machine=teaching-rig shared=0,2}\nQ\n::::', /no link of this machine answers/],
    ['::::link{id=q machine=teaching-rig}\nQ\n::::', /give either narrowest/],
    [
      '::::link{id=q machine=teaching-rig narrowest=node0,gpu3}\nQ\n\n:::mistake{links=gpu99}\nNo.\n:::\n::::',
      /no link called "gpu99"/,
    ],
    ['::run{id=a experiment=numa on=single-gpu-desktop}', /needs 2 NUMA nodes/],
    ['{{ machine.name }', /do not pair up/],
    [
      `${RUN}\n:::when{run=copy outcome=memory-bound}\nA.\n:::`,
      /mine.md:8: the outcome "fits-in-cache" has no text/,
    ],
    [`${RUN}\n${WHEN}\n:::when{run=copy outcome=fast}\nA.\n:::`, /no outcome called "fast"/],
    ['::run{id=a experiment=nothing}', /no experiment called "nothing"/],
    ['::run{id=a experiment=timing duration=1h}', /duration: "h" is not a unit/],
    ['::run{id=a experiment=timing adjust=size}', /no parameter called "size"/],
    [
      '::run{id=a experiment=timing suggest="duration=5"}',
      /"duration=5" should be NAME=VALUE, for a parameter in "adjust"/,
    ],
    ['::run{id=a experiment=timing adjust=duration suggest="duration=soon"}', /duration/],
    ['::run{id=a experiment=timing fallback=mars}', /no machine called "mars"/],
    ['::run{id=constructor experiment=timing}', /reserved/],
    [`${RUN}\n${RUN}\n${WHEN}`, /"copy" is used twice/],
    [`${RUN}\n${WHEN}\n:::predict{id=g fact=copy.copyRate}\nGuess.\n:::`, /must come before its run/],
    [':::choice{id=q}\nWhy?\n\n- [ ] A\n\n  No.\n- [ ] B\n\n  No.\n:::', /exactly one/],
    [':::choice{id=q}\nWhy?\n\n- [x] A\n\n  Yes.\n- [ ] B\n:::', /mine.md:14: this choice needs a reply/],
    [NUMBER('answer="1 GB" times="2 GB/s" unit=ms'), /does not come out in "ms"/],
    [':::number{id=q answer=1}\nHow?\n\n:::explain\nSo.\n:::\n:::', /needs more colons/],
    [':::wen{run=copy}\nA.\n:::', /":::wen" is not a directive/],
    ['[a](javascript:go)', /a link starts with/],
    ['[a](term:nothing)', /no term "nothing"/],
  ])('refuse %j', (body, cause) => expect(() => compile(body)).toThrow(cause));

  it('point at the line of bad front matter', () => {
    expect(() => compileText(lessonText('').replace('minutes: 5', 'minutes: soon'))).toThrow(
      /^mine.md:5: minutes/,
    );
    expect(() => compileText('Just prose.')).toThrow(/^mine.md:1: a lesson starts with/);
  });

  it('read or explain, however they are damaged', () => {
    const valid = lessonText(
      `:::predict{id=g fact=copy.copyRate}\nGuess.\n:::\n\n${RUN}\n${WHEN}\n${NUMBER('answer="1 GB" per=copy.copyRate unit=ms')}`,
    );
    fc.assert(fc.property(damaged(valid), (text) => readsOrExplains(() => compileText(text), 'mine.md')));
  });
});

it('has every kind of question on the server, on the page and among the forms', () => {
  const namesIn = (folder, ending) =>
    readdirSync(join(root, folder))
      .filter((name) => name.endsWith(ending))
      .map((name) => name.slice(0, -ending.length))
      .sort();
  const textOf = (file) => readFileSync(join(root, file), 'utf8');
  const kinds = [...QUESTION_KINDS.keys()].sort();
  const forms = [...textOf('labs/lesson/forms.ts').matchAll(/type: '(.+?)'/g)].map(([, type]) => type);

  expect(kinds).toContain('choice');
  expect(namesIn('server/questions/kinds', '.ts')).toEqual(kinds);
  expect(namesIn('web/components/question-forms', '-form.ts')).toEqual(kinds);
  expect(forms.sort()).toEqual(kinds);
  for (const kind of kinds)
    expect(textOf(`web/components/question-forms/${kind}-form.ts`)).toContain(
      `@customElement('${kind}-form')`,
    );
});

describe('machine files', () => {
  const rig = builtInText('teaching-rig');
  const parse = (text) => parseMachineFile('mine', text, 'mine.yaml').machine;
  const lineOf = (text) => rig.slice(0, rig.indexOf(text)).split('\n').length;

  it.each([
    ['version: 1', 'version: 2', /reads machines of "version: 1"/],
    ['socketBandwidth: 20', 'socketBandwith: 20', /there is no field called "socketBandwith"/],
    ['{ id: bridge1, node: 0 }', '{ id: bridge1, node: 7 }', /there is no node 7/],
    ['{ id: bridge1, node: 0 }', '{ id: bridge0, node: 0 }', /two parts have the id "bridge0"/],
    [
      '{ parent: bridge0, link: *slot',
      '{ parent: bridge9, link: *slot',
      /no bridge or switch has the id "bridge9"/,
    ],
    ['id: switch1, parent: bridge2', 'id: switch1, parent: switch2', /form a loop/],
    ['generation: 4, width: 4,', 'generation: 5, width: 4,', /cannot run above its maximum/],
    ['[gpu5, gpu6]', '[gpu5, gpu9]', /"gpu9" is neither a GPU/],
    ['memory: 48GiB', 'memory: 48 apples', /"apples" is not a unit/],
    ["driver: '580.65'", 'driver: 580.60', /in quotes/],
    ['name: Teaching rig', 'name: Teaching: rig', /in quotes: "Teaching: rig"/],
  ])('give the line and cause when %j becomes %j', (valid, wrong, cause) => {
    expect(() => parse(rig.replace(valid, wrong))).toThrow(
      new RegExp(`^mine.yaml:${lineOf(valid)}: .*${cause.source}`),
    );
  });

  it('read or explain, however they are damaged', () => {
    fc.assert(fc.property(damaged(rig), (text) => readsOrExplains(() => parse(text), 'mine.yaml')));
  });

  it('say that a recording is cut off, or from a later lab', () => {
    expect(() => parse('{"version":1,"recordedOn":"2026-01-01","mach')).toThrow(/cut off or damaged/);
    expect(() => parse('{"version":2,"recordedOn":"2026-01-01"}')).toThrow(
      /reads recordings of "version": 1/,
    );
  });
});

describe('a content folder', () => {
  it('reads files saved on Windows like clean ones', async () => {
    const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    const lesson = lessonText(`${RUN}\n${WHEN}`);
    const library = new Library(
      folderOf({
        'lessons/mine.md': windows(lesson),
        'machines/mine.yaml': windows(builtInText('teaching-rig')),
      }),
    );
    expect(library.machines.get('mine').machine).toEqual(builtIn('teaching-rig'));
    expect((await library.rendered('mine')).lesson).toEqual(compileText(lesson).lesson);
  });

  it('fails check with the problems of every file at once', async () => {
    const folder = folderOf({
      'lessons/a.md': lessonText('{{ a.b }}'),
      'lessons/My Notes.md': '',
      'machines/b.yaml': '',
    });
    const { code, stderr } = await lanelab(['check', '--content', folder]);
    expect(code).toBe(2);
    for (const file of ['a.md:8', 'My Notes.md', 'b.yaml:1']) expect(stderr).toContain(file);
  });

  it('fails check for a fact that the run’s parameters never give, and a broken formula', async () => {
    const body = `::run{id=copy experiment=device-copy methods=memcpy}\n\n${WHEN}\n{{ copy.kernelRate }} and $\\frac{1$`;
    const { code, stderr } = await lanelab([
      'check',
      '--content',
      folderOf({ 'lessons/a.md': lessonText(body) }),
    ]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/formula.*\n.*a.md:14: .* does not give the fact "kernelRate"/);
  });
});

it('reads each shipped machine from its saved parse as it would from its text', () => {
  for (const id of [...machines.keys()].filter((id) => !machines.get(id).recording)) {
    expect(savedParse(builtInText(id))).toBeDefined();
    expect(parseMachineFile(id, `${builtInText(id)}# edited\n`, id)).toEqual(machines.get(id));
  }
});

it('ships a recording of every run that a lesson makes or suggests, where its machine can make it', () => {
  const { recording, machine } = machines.get('h200');
  const wanted = new Library().outlines
    .flatMap(({ lesson }) => liveRuns(lesson))
    .flatMap(({ experiment, params, suggested = [] }) =>
      [params, ...suggested].map((each) => [findExperiment(experiment), each]),
    )
    .filter(([{ needs }]) => !unmetNeed(needs, machine) && !needs.managedMemory);
  const missing = wanted.filter(
    ([experiment, params]) =>
      !recordedResult(
        recording,
        experiment,
        resolveGpus(experiment.params, fitParams(controlsOf(experiment.params), params, 1), 1),
      ),
  );
  expect(wanted.length).toBeGreaterThan(25);
  expect(missing.map(([{ id }, params]) => [id, params])).toEqual([]);
});

it.each([
  ['bare carriage returns', '\n', '\r'],
  ['no-break spaces', ' ', '\u00a0'],
])('reads a machine with %s like a clean one', (_, clean, odd) => {
  const text = builtInText('dual-4090').replaceAll(clean, odd);
  expect(parseMachineFile('dual-4090', text, 'mine.yaml')).toEqual(machines.get('dual-4090'));
});
