// Database version 2 did not keep what work was made against. Its rows get only the links that they prove.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { describe, expect, it } from 'vitest';
import { serveClass } from '../support/class';
import { serve } from '../support/lab';
import { copyOf, OWN_LESSON, readJson, readText, RELEASES } from './releases';
import { get, whileServing } from './requests';

const release = RELEASES.find(({ commit }) => commit === '51230c7');
const { codes } = readJson(release.classAnswers);

const entryIn = ({ lessons }, lesson, step) =>
  lessons.find(({ id }) => id === lesson).entries.find((entry) => entry.step === step);

describe('an old choice', () => {
  /** Ada chose "Sixteen lanes", and then "Four lanes". */
  function adasChoice(data, edit) {
    const content = copyOf(release.content);
    writeFileSync(join(content, `lessons/${OWN_LESSON}.md`), edit(readText(release.lesson)));
    return whileServing(serveClass({ data, args: ['--content', content] }), async (lab) => {
      const ada = await lab.member({ code: codes.ada });
      const { work } = await get(ada, `/lessons/${OWN_LESSON}`);
      const { answer, earlierAnswers } = entryIn(await get(ada, '/report'), OWN_LESSON, 'choice');
      return {
        answers: [...earlierAnswers, answer],
        indexes: work.attempts.choice.map(({ response }) => response),
      };
    });
  }
  const addChoice = (text) => text.replace('- [ ] Sixteen', '- [ ] Eight lanes\n\n  That is neither.\n\n$&');
  const rewordReply = (text) => text.replace('That is the wider one.', 'It is wider.');

  it('is known by its reply, though a choice was added above it before the upgrade', async () => {
    expect(await adasChoice(copyOf(release.data), addChoice)).toEqual({
      answers: ['Sixteen lanes', 'Four lanes'],
      indexes: [1, 2],
    });
  });

  it('is not guessed at if its reply has been reworded too', async () => {
    const { answers } = await adasChoice(copyOf(release.data), (text) => rewordReply(addChoice(text)));
    expect(answers).toEqual(['Choice 1, of a list that has since been edited', 'Four lanes']);
  });

  it('stays known through any edit after the upgrade', async () => {
    const data = copyOf(release.data);
    await adasChoice(data, (text) => text);
    const { answers } = await adasChoice(data, (text) => rewordReply(addChoice(text)));
    expect(answers).toEqual(['Sixteen lanes', 'Four lanes']);
  });
});

describe('the figures of old work', () => {
  /** Gives the learner of a lab that is no class these rows in `your-machine`, a minute apart, and reads their report. */
  async function reportAfter(rows) {
    const data = copyOf(release.data);
    const database = new Sqlite(join(data, 'lanelab.db'));
    for (const table of ['guesses', 'attempts', 'runs'])
      database.exec(`DELETE FROM ${table} WHERE learner = 'solo'`);
    rows.forEach(([table, columns], minute) => {
      const row = { learner: 'solo', lesson: 'your-machine', at: `2026-01-01 10:0${minute}:00`, ...columns };
      const places = Object.keys(row).map(() => '?');
      database
        .prepare(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${places})`)
        .run(Object.values(row));
    });
    database.close();
    return whileServing(serve({ data }), (lab) => get(lab, '/report'));
  }

  const guess = (action) => ['guesses', { action, value: 50 }];
  const [stored] = Object.values(readJson(release.classAnswers).answers.ada.results);
  function run(action, params, fact, value) {
    const experiment = action === 'inside' ? 'device-copy' : 'host-copy';
    const facts = { [fact]: { value, unit: 'GB/s' } };
    const origin = {
      machine: 'teaching-rig',
      machineName: 'Teaching rig',
      source: 'simulated',
      changes: undefined,
    };
    const result = {
      ...stored,
      ...origin,
      adapter: undefined,
      status: 'ok',
      experiment,
      params,
      facts,
      measurements: [],
    };
    return ['runs', { id: `${action}-${value}`, action, status: 'ok', result: JSON.stringify(result) }];
  }
  const inside = run('inside', { gpu: 0, size: 2 ** 27, methods: ['memcpy'] }, 'copyRate', 335);
  const copy = {
    size: 2 ** 26,
    directions: ['upload', 'download'],
    methods: ['pinned'],
    threads: 4,
    sweep: false,
  };
  const wide = run('link', { ...copy, gpu: 0 }, 'pinnedUpload', 26.4);
  const narrow = run('link', { ...copy, gpu: 3 }, 'pinnedUpload', 6.62);
  const gap = ['attempts', { action: 'gap', attempt: '{"response":"12.7","verdict":"right","reply":""}' }];
  const start = [guess('inside-guess'), inside, guess('link-guess')];

  it('are those of the only runs that came before it', async () => {
    const report = await reportAfter([...start, wide, gap, narrow]);
    const entry = entryIn(report, 'your-machine', 'gap');
    expect(entry.prompt).toMatch(/335.GB\/s inside, 26\.4.GB\/s across/);
    expect(entry.notes.at(-1)).toContain('An earlier version of the lab stored this');
    expect(entryIn(report, 'your-machine', 'link-guess').detail).toMatch(/^The result was 26\.4.GB\/s/);
  });

  it('are left out where either of two runs may have been on show', async () => {
    const report = await reportAfter([...start, narrow, wide, gap]);
    expect(entryIn(report, 'your-machine', 'gap')).toMatchObject({
      prompt: expect.stringMatching(/335.GB\/s inside, \(not recorded\) across/),
      answer: '12.7×',
      verdict: 'right',
    });
    expect(entryIn(report, 'your-machine', 'link-guess').detail).toMatch(
      /^The result was 26\.4.GB\/s.*run 2/,
    );
  });

  it('give a guess no result if no run had the lesson’s settings', async () => {
    const report = await reportAfter([...start, narrow]);
    expect(entryIn(report, 'your-machine', 'link-guess').detail).toContain('No such run');
  });
});
