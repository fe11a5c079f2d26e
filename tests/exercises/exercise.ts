// Marks programs against the built-in exercises, as the server does.
import { afterAll, describe, expect, it } from 'vitest';
import { programsOf } from '../../labs/lesson/lesson';
import { seededRandom } from '../../labs/simulator/random';
import { Library } from '../../server/content/library';
import { LocalHardware } from '../../server/executors/local-hardware';
import { Runner } from '../../server/executors/runner';

const library = new Library();
const runner = new Runner(new LocalHardware());
afterAll(() => runner.close());

const MARKING_MS = 180_000;
/** Set it to try other arguments. */
const SEED = Number(process.env.EXERCISE_SEED ?? 1);

/** A program with each [from, to] replaced. `from` is a text or a pattern, and must be there. */
export function edited(source, ...edits) {
  return edits.reduce((text, [from, to]) => {
    const changed = text.replace(from, () => to);
    if (changed === text) throw new Error(`The program has no ${from}`);
    return changed;
  }, source);
}

export const solutionWith =
  (...edits) =>
  ({ solution }) =>
    edited(solution, ...edits);

export const theStarter = ({ starter }) => starter;

/** Gives the attempt, and the run that was kept with it. */
async function mark(question, draft) {
  let result;
  const attempt = await question.mark('latest', {
    basis: { runs: {} },
    draft,
    random: seededRandom(SEED),
    simulateProgram: async (request, target) => runner.run(await runner.planProgram(request, target)),
    keep(kept) {
      result = kept;
      return 'kept';
    },
  });
  return { ...attempt, result };
}

const summaryOf = ({ responseText, finding = '' }) => `${responseText}. ${finding}`;

function describeExercise(question, { right, wrong }) {
  const solution = question.reveal().solutionCode;
  const sources = { starter: question.starter, solution };
  const test = (name, body) => it(name, body, MARKING_MS);

  test('passes its solution, and fails a program that prints the same', async () => {
    const attempt = await mark(question, solution);
    expect(summaryOf(attempt)).toMatch(/^Passed/);
    const { stdout, exitCode } = attempt.result.program;
    const parrot = `#include <stdio.h>\nint main() { fputs(${JSON.stringify(stdout)}, stdout); return ${exitCode}; }`;
    expect((await mark(question, parrot)).verdict).toBe('wrong');
  });

  it('is tried on another right program, and on several wrong ones', () => {
    expect(Object.keys(right).length).toBeGreaterThan(0);
    expect(Object.keys(wrong).length).toBeGreaterThan(2);
  });

  for (const [name, write] of Object.entries(right)) {
    test(`passes ${name}`, async () => {
      expect(summaryOf(await mark(question, write(sources)))).toMatch(/^Passed/);
    });
  }

  for (const [name, [write, feedback]] of Object.entries(wrong)) {
    test(`fails ${name}`, async () => {
      const attempt = await mark(question, write(sources));
      expect(summaryOf(attempt).replaceAll('\u00a0', ' ')).toMatch(feedback);
      expect([attempt.verdict, attempt.solutionCode]).toEqual(['wrong', undefined]);
    });
  }
}

/**
 * `cases` has an entry for each of the lesson's exercises, by its id. Each of `right` makes a program from the starter
 * and the solution. Each of `wrong` is such a function, and a pattern for the check that fails and what it found.
 */
export function describeLesson(id, cases) {
  const { lesson, questions } = library.outlines.find((outline) => outline.lesson.id === id);
  const blocks = programsOf(lesson);
  it('has cases for each of its exercises', () =>
    expect(Object.keys(cases)).toEqual(blocks.map((block) => block.id)));
  for (const block of blocks.filter((candidate) => cases[candidate.id]))
    describe(block.id, () => describeExercise(questions.get(block.id), cases[block.id]));
}
