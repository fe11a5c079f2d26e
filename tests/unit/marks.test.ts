import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { excerptOf } from '../../server/assignments/excerpt';
import { markOf, standingOf, totalOf } from '../../server/assignments/marks';

const QUESTION = { lesson: 'quiz', step: 'one', points: 4 };
const hour = (number) => new Date(Date.UTC(2030, 0, 1, number)).toISOString();
const terms = (given) => ({ title: 'Homework', due: hour(12), tries: 3, withhold: 'nothing', ...given });
const recordOf = (...attempts) => ({
  attempts: attempts.map(([verdict, at]) => ({ verdict, at: hour(at) })),
  handedIn: false,
});

describe('a mark', () => {
  it.each([
    [[], 'unanswered', 0],
    [[['right', 12]], 'right', 4],
    [[['right', 13]], 'late', 0],
    [
      [
        ['wrong', 1],
        ['right', 13],
      ],
      'wrong',
      0,
    ],
    [
      [
        ['right', 1],
        ['wrong', 2],
      ],
      'wrong',
      0,
    ],
    [
      [
        ['wrong', 1],
        ['shown', 2],
      ],
      'wrong',
      0,
    ],
  ])('for %j is %s', (attempts, status, points) => {
    expect(markOf(QUESTION, recordOf(...attempts), terms())).toMatchObject({ status, points });
  });

  it('is the instructor’s share of what the question is worth, and a comment alone changes nothing', () => {
    const changedTo = (share) =>
      markOf(QUESTION, { ...recordOf(['right', 1]), changed: { share, comment: 'See me.' } }, terms());
    expect([0, 0.25, null].map(changedTo)).toMatchObject([
      { points: 0, automatic: 4, changed: true },
      { points: 1, changed: true },
      { points: 4, changed: false, comment: 'See me.' },
    ]);
  });

  it('adds up without the dust of fractions', () => {
    expect(totalOf([{ points: 0.1 }, { points: 0.2 }])).toBe(0.3);
  });
});

describe('a standing', () => {
  const verdicts = fc.array(fc.constantFrom('right', 'wrong'), { maxLength: 4 });

  it('does not depend on the verdicts while feedback is withheld', () => {
    const standingFor = (list, handedIn) => {
      const record = { ...recordOf(...list.map((verdict, index) => [verdict, index])), handedIn };
      return standingOf(QUESTION, record, terms({ withhold: 'feedback' }), hour(12));
    };
    const property = fc.property(verdicts, fc.boolean(), (list, handedIn) => {
      expect(standingFor(list, handedIn)).toEqual(
        standingFor(
          list.map(() => 'wrong'),
          handedIn,
        ),
      );
    });
    fc.assert(property, { seed: 18 });
  });

  it('always leaves an open question a way on, and shows no answer that is withheld', () => {
    const withheld = fc.constantFrom('nothing', 'answers', 'feedback');
    const property = fc.property(
      verdicts,
      withheld,
      fc.integer({ min: 5, max: 20 }),
      (list, withhold, now) => {
        const record = recordOf(...list.map((verdict, index) => [verdict, index]));
        const { closed, mayReveal, mayHandIn } = standingOf(QUESTION, record, terms({ withhold }), hour(now));
        expect(closed || mayReveal || mayHandIn).toBe(true);
        expect(mayReveal && withhold !== 'nothing' && now <= 12).toBe(false);
      },
    );
    fc.assert(property, { seed: 18 });
  });
});

it('takes an excerpt as plain text', () => {
  const html =
    '<p>Is <code>a &#x3C; b</code> at <lab-value of="copy" fact="rate"></lab-value>?</p>\n<p>Say.</p>';
  expect(excerptOf(html)).toBe('Is a < b at …? Say.');
  expect(excerptOf('word '.repeat(100))).toMatch(/^(word ){28}…$/);
});
