// Random walks through lessons, in a class. Whatever comes later, a locked guess or a marked answer stays as it was.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { formatQuantity } from '../../labs/basics/units';
import { basisOfStep } from '../../labs/lesson/basis';
import { viewOf } from '../../server/learning/views';
import { withValues } from '../../server/learning/with-values';
import { seededPicker } from '../../server/mysteries/picker';
import { serveClass } from '../support/class';
import { folderOf, lessonText } from '../support/content';

const MACHINES = ['teaching-rig', 'dual-3090', 'dual-4090', 'h200', 'single-gpu-desktop'];
const SETTINGS = { size: ['4KiB', '1MiB', '16MiB'], gpu: [0, 1], threads: [1, 8], gpus: ['0,1', '1,2'] };
/** Few enough for one student's allowance of requests. */
const MOVES = 30;

/** Each edition has other words, and one more choice at the top. */
const edition = (number) =>
  lessonText(`
:::predict{id=guess fact=copy.pinnedUpload}
Edition ${number}: the ceiling is {{ machine.routeCeiling }}.
:::

::run{id=copy experiment=host-copy size=8MiB methods=pinned directions=upload adjust=size,gpu}

:::when{run=copy outcome=near-ceiling,far-below-ceiling,no-ceiling}
It ran.
:::

::::choice{id=pick}
Edition ${number}: why {{ copy.pinnedUpload }} on {{ machine.name }}?

${Array.from({ length: number }, (_, index) => `- [ ] Added in ${number - index}\n\n  No.\n`).join('\n')}
- [x] The link

  Yes.
::::

::::target{id=reach fact=copy.size least=16MiB}
Edition ${number}: copy more.

:::explain
That is more.
:::
::::`);

let lab, content;
let editions = 1;
beforeAll(async () => {
  content = folderOf({ 'lessons/mine.md': edition(editions) });
  lab = await serveClass({ args: ['--content', content] });
});
afterAll(() => lab.stop());

const get = async (member, path) => (await member.send('GET', path)).body;

/** One student in one lesson, and what they have been seen to lock or have marked. */
class Walk {
  kept = new Map();
  machine = 'teaching-rig';
  runsAfterWork = 0;

  constructor(seed, id, student, studentId) {
    Object.assign(this, { pick: seededPicker(seed), id, student, studentId });
  }

  async look() {
    this.page = await get(this.student, `/lessons/${this.id}`);
  }

  steps(kind) {
    return this.page.lesson.blocks.filter((block) => block.kind === kind && !block.optional);
  }

  /** A step's prompt as the page would now show it. */
  promptOf(block) {
    const { lesson, work } = this.page;
    const basis = basisOfStep(viewOf(lesson, work, { ...this.machines, selected: this.machine }), block);
    return basis && withValues(block.html, basis, '(unknown)');
  }

  async send(block, what, body) {
    const prompt = this.promptOf(block);
    if (!prompt) return;
    const { status, body: work } = await this.student.send(
      'POST',
      `/lessons/${this.id}/${block.id}/${what}`,
      body,
    );
    if (status !== 200) return expect([400, 409]).toContain(status);
    const chosen = block.form?.type === 'choice' ? block.form.choices[body.response] : undefined;
    const attempts = work.attempts[block.id]?.map(({ verdict, reply, responseText }) => ({
      verdict,
      reply,
      responseText,
    }));
    if (chosen && this.id === 'mine') expect(attempts.at(-1).responseText).toBe(chosen);
    expect(attempts?.slice(0, -1)).toEqual(attempts && (this.kept.get(block.id)?.attempts ?? []));
    this.kept.set(block.id, { prompt, attempts, machine: this.machine });
  }

  guess() {
    const open = this.steps('predict').find(({ id }) => !this.kept.has(id));
    return open && this.send(open, 'guess', { value: this.pick([3, 30, 300]) });
  }

  answer() {
    const block = this.pick(this.steps('question'));
    const response = block.form.type === 'choice' ? this.pick([0, 1]) : this.pick(['12.7', '250', '1']);
    return this.send(block, 'answer', { response });
  }

  async run(withSetting = false) {
    const block = this.pick(this.steps('run'));
    const name = withSetting && this.pick(block.adjust);
    const params = { ...block.params, ...(name && { [name]: this.pick(SETTINGS[name]) }) };
    const machine = block.fixed ? block.fallback : this.machine;
    const request = {
      experiment: block.experiment,
      machine,
      params,
      exercise: { lesson: this.id, id: block.id },
    };
    const { status, body } = await this.student.send('POST', '/runs', request);
    if (status !== 202) return expect([400, 409]).toContain(status);
    await this.student.until(body.id, 'done');
    this.runsAfterWork += Number(this.kept.size > 0);
  }

  changeSetting() {
    return this.run(true);
  }

  async changeMachine() {
    this.machine = this.pick(MACHINES);
    await this.student.send('PUT', '/machines/selected', { id: this.machine });
  }

  async classRun() {
    const { id } = this.pick(this.steps('run'));
    await lab.instructor.send('PUT', '/machines/selected', { id: this.pick(MACHINES) });
    const lastFinished = async () => (await get(lab.instructor, '/runs')).runs[0]?.id;
    const before = await lastFinished();
    expect((await lab.instructor.send('POST', '/class/runs', { lesson: this.id, id })).status).toBe(202);
    await expect.poll(lastFinished, { timeout: 30_000 }).not.toBe(before);
  }

  async edit() {
    if (this.id !== 'mine') return;
    writeFileSync(join(content, 'lessons/mine.md'), edition(++editions));
    const text = async () => JSON.stringify((await get(lab.instructor, '/lessons/mine')).lesson);
    await expect.poll(text, { timeout: 30_000 }).toContain(`Edition ${editions}:`);
  }

  /** The first time that a guess has a result, it must be that of the run which was guessed at. */
  expectResult(kept, entry) {
    if (kept.result) return expect(entry.detail).toBe(kept.result);
    if (!entry.detail.startsWith('The result was')) return;
    kept.result = entry.detail;
    const { fact } = this.steps('predict').find(({ id }) => id === entry.step);
    const block = this.steps('run').find(({ id }) => id === fact.of);
    const run = this.page.work.runs[fact.of].history.find(
      ({ machine, params }) =>
        (block.fixed || machine === kept.machine) && JSON.stringify(params) === JSON.stringify(block.params),
    );
    expect(entry.detail).toContain(
      `${formatQuantity(run.facts[fact.name])}, ${run.source} on ${run.machineName}`,
    );
  }

  async expectNothingChanged() {
    const { lessons } = await get(lab.instructor, `/class/students/${this.studentId}/report`);
    for (const [step, kept] of this.kept) {
      const entry = lessons[0].entries.find((candidate) => candidate.step === step);
      expect(entry.prompt).toBe(kept.prompt);
      kept.entry ??= { ...entry, detail: undefined };
      expect({ ...entry, detail: undefined }).toEqual(kept.entry);
      if (entry.kind === 'guess') this.expectResult(kept, entry);
      else expect(this.page.work.attempts[step]).toMatchObject(kept.attempts);
      const isOver = entry.verdict !== 'wrong';
      if (isOver) expect(this.promptOf(this.page.work.asked[step].block)).toBe(kept.prompt);
    }
  }
}

const KINDS_OF_MOVE = [
  'guess',
  'run',
  'run',
  'changeSetting',
  'changeMachine',
  'answer',
  'answer',
  'classRun',
  'edit',
];
const WALKS = ['mine', 'your-machine', 'pinned-memory', 'lanes'].flatMap((id, lesson) =>
  [1, 2, 3].map((walk) => [id, 10 * lesson + walk]),
);

it.each(WALKS)(
  'keeps all that was locked or marked in %s, with the seed %i',
  async (id, seed) => {
    const student = await lab.student(`Walker ${seed}`);
    const { roster } = await get(lab.instructor, '/class');
    const walk = new Walk(seed, id, student, roster.at(-1).id);
    walk.machines = await get(student, '/machines');
    await walk.look();
    await walk.guess();
    for (let move = 0; move < MOVES; move++) {
      await walk[walk.pick(KINDS_OF_MOVE)]();
      await walk.look();
      await walk.expectNothingChanged();
    }
    expect(walk.kept.size).toBeGreaterThan(1);
    expect(walk.runsAfterWork).toBeGreaterThan(0);
  },
  120_000,
);
