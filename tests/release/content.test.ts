// The lesson, plan, machine file and recording of a release open whole.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { lanelab } from '../support/lab';
import { directiveOn } from './names/directives';
import { without } from './objects';
import { openContent, readContent } from './read-content';
import { copyOf, readJson, readText, RELEASES } from './releases';

/** For each attribute of each directive, and for its name, the lesson with just that one misspelt. */
function misspeltLessons(text) {
  const lines = text.split('\n');
  const lessons = new Map();
  lines.forEach((line, index) => {
    const directive = directiveOn(line);
    if (!directive) return;
    const misspell = (word) => lines.with(index, line.replace(word, '$&x')).join('\n');
    lessons.set(directive.name, misspell(directive.name));
    for (const attribute of directive.attributes)
      lessons.set(`${directive.name}-${attribute}`, misspell(new RegExp(`(?<=[{ ])${attribute}(?=[= }])`)));
  });
  return lessons;
}

for (const release of RELEASES) {
  describe(`the content folder of ${release.commit}`, () => {
    const answers = readJson(release.contentAnswers);
    let lab;
    let present;

    beforeAll(async () => {
      lab = await openContent(release);
      return () => lab.stop();
    });
    beforeAll(async () => {
      present = await readContent(lab);
    });

    it.each(Object.keys(answers))('gives back its %s', (part) => {
      expect(present[part]).toMatchObject(answers[part]);
    });

    it('runs on the machine after each of its changes', async () => {
      for (const change of Object.keys(answers.machine.machine.changes)) {
        const request = { experiment: 'host-copy', machine: answers.machine.id, changes: [change] };
        expect(await lab.instructor.run(request)).toMatchObject({ status: 'ok', changes: [change] });
      }
    });

    it('replays each result of the recording', async () => {
      for (const recorded of readJson(release.recording).results) {
        const { experiment, params } = recorded;
        const result = await lab.instructor.run({ experiment, params, machine: answers.recording.id });
        // A recording stands only for the version of the experiment that made it.
        if (result.experimentVersion > recorded.experimentVersion) expect(result.source).toBe('simulated');
        else expect(result).toMatchObject(without(recorded, 'machine'));
      }
    });

    // If the lab ignored what it does not know, the lesson would still open after a name had gone.
    it('would be refused if the lab did not know one of its directives or attributes', async () => {
      const folder = copyOf(release.content);
      const lessons = misspeltLessons(readText(release.lesson));
      for (const [id, text] of lessons) writeFileSync(join(folder, `lessons/misspelt-${id}.md`), text);
      const { stderr } = await lanelab(['list', '--content', folder]);
      const accepted = [...lessons.keys()].filter((id) => !stderr.includes(`misspelt-${id}.md:`));
      expect(accepted).toEqual([]);
    });
  });
}
