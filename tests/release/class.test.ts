// A class that a release stored opens whole. Replies may gain fields, but no stored value may change or go.
import { beforeAll, describe, expect, it } from 'vitest';
import { suiteNeeding } from '../support/tools';
import { without } from './objects';
import { openAlone, openClass, readClass, readMember } from './read-class';
import { OWN_LESSON, readJson, RELEASES } from './releases';
import { ask, get, whileServing } from './requests';
import { reworded } from './reworded';
import { standInComputer } from './stand-in-computer';

/** The release showed this student a class's run before their guess. Their runs are compared once they have guessed. */
const UNGUESSED = 'lin';
const RUN_FIELDS = ['runs', 'results', 'csvOfFirstRun'];

for (const release of RELEASES) {
  describe(`the class that ${release.commit} stored`, () => {
    const { codes, answers } = readJson(release.classAnswers);
    let lab;
    let present;

    beforeAll(async () => {
      lab = await openClass(release);
      return () => lab.stop();
    });
    beforeAll(async () => {
      present = await readClass(lab, codes);
    });

    it('shows the dashboard as it was', () => {
      expect(present.dashboard).toMatchObject(reworded(answers.dashboard, present.dashboard));
    });

    it.each(Object.keys(codes))('gives back all the work of %s', (member) => {
      const given = member === UNGUESSED ? without(answers[member], ...RUN_FIELDS) : answers[member];
      expect(present[member]).toMatchObject(reworded(given, present[member]));
    });

    it('gives back the work that was done without --class', async () => {
      const alone = await whileServing(openAlone(release), readMember);
      expect(alone).toMatchObject(reworded(answers.alone, alone));
    });

    it('carries on where it stopped', async () => {
      const lin = await lab.member({ code: codes.lin });
      const work = await ask(lin, 'POST', `/lessons/${OWN_LESSON}/guess/guess`, { value: 100 });
      expect(work.runs.copy.sound, 'the class run waited for this guess').toMatchObject({ status: 'ok' });
      const afterGuess = await readMember(lin);
      for (const field of RUN_FIELDS) expect(afterGuess[field]).toMatchObject(answers[UNGUESSED][field]);
      expect(present[UNGUESSED].runs).toHaveLength(afterGuess.runs.length - 1);

      const zoe = await lab.member({ code: codes.zoe });
      const result = await zoe.run({ experiment: 'host-copy', machine: answers.zoe.selectedMachine });
      expect(result.status).toBe('ok');
      const again = await zoe.send('POST', `/lessons/${OWN_LESSON}/guess/guess`, { value: 100 });
      expect(again.body.error.code).toBe('locked');
    });

    it('can be set work, with a variant for each student and none of their earlier answers', async () => {
      const due = new Date(Date.now() + 3_600_000).toISOString();
      const homework = { title: 'Homework', due, tries: 1, items: [{ lesson: OWN_LESSON }] };
      const { id } = await ask(lab.instructor, 'POST', '/class/assignments', homework);
      const zoe = await lab.member({ code: codes.zoe });
      await ask(zoe, 'POST', `/lessons/${id}~${OWN_LESSON}/shared/answer`, { response: 'gpu0' });

      const { students } = await get(lab.instructor, '/class/gradebook');
      const grades = students.map(({ grades: [grade] }) => grade);
      expect(students).toHaveLength(present.dashboard.roster.length);
      expect(new Set(grades.map(({ variant }) => variant)).size).toBe(students.length);
      expect(grades.flatMap(({ marks }) => marks).filter(({ tries }) => tries > 0)).toHaveLength(1);
    });

    suiteNeeding(['addon', 'standIn'], 'with its GPUs', () => {
      it('still uses those that the instructor chose', () =>
        whileServing(openClass(release, standInComputer()), async ({ instructor }) => {
          const inUse = async () => (await get(instructor, '/class')).gpus.map(({ used }) => used);
          await expect.poll(inUse, { timeout: 20_000 }).toEqual([true, false, true]);
        }));
    });
  });
}
