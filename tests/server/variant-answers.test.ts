// In the built-in lessons, a neighbour's number is wrong.
import { beforeAll, describe, expect, it } from 'vitest';
import { range } from '../../labs/basics/lists';
import { blocksOf } from '../../labs/lesson/lesson';
import { Library } from '../../server/content/library';
import { numberAnswers, sharesPassing } from '../support/variants';

const library = new Library();
const isNumber = ({ form }) => form.type === 'number';
const lessonsWithNumbers = library.outlines
  .filter(({ lesson }) => blocksOf(lesson.blocks, 'question').some(isNumber))
  .map(({ lesson }) => lesson.id);

describe('in a class of 24', () => {
  let answers;
  beforeAll(async () => {
    answers = await numberAnswers(
      library,
      lessonsWithNumbers,
      range(24).map((place) => 731_204 + place),
    );
  }, 240_000);

  it('no student’s number is right for the next in the roster, and few are for anyone else', async () => {
    expect(answers.size).toBeGreaterThanOrEqual(15);
    for (const [question, students] of answers) {
      const { ofAllPairs, ofNeighbours } = await sharesPassing(students);
      expect(ofNeighbours, question).toBe(0);
      expect(ofAllPairs, question).toBeLessThan(0.15);
    }
  });

  it('a student’s own number is right, to the three digits that the lab shows', async () => {
    for (const [question, students] of answers)
      for (const { answer, passes } of students) expect(await passes(answer), question).toBe(true);
  });
});

it('no built-in row shares an answer with another, or with one of its mistakes', () => {
  expect(library.outlines.flatMap(({ warnings }) => warnings)).toEqual([]);
});
