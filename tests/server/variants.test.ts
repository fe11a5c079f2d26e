// How a variant is dealt its order of choices, its rows and its sizes.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range, unique } from '../../labs/basics/lists';
import { compileLesson } from '../../server/content/compile-lesson';
import { render } from '../../server/markdown/render';
import { deal, shuffle } from '../../server/variants/deal';
import { folderOf, lessonText } from '../support/content';
import { lanelab } from '../support/lab';
import { builtIn } from '../support/machines';

const context = {
  machines: new Map([['teaching-rig', { machine: builtIn('teaching-rig') }]]),
  terms: new Set(['link']),
  lessons: new Set(),
  render,
};
const compile = (body, variant?) =>
  compileLesson('mine', 'mine.md', lessonText(body), { ...context, variant });
const firstBlock = (body, variant?) => compile(body, variant).lesson.blocks[0];
const anyVariant = fc.integer({ min: 0, max: 1_001_000 });

describe('dealing', () => {
  it('never gives consecutive variants the same option, and uses the options evenly', () => {
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 12 }), fc.string(), anyVariant, (count, label, first) => {
        const dealt = range(40).map((place) => deal(range(count), label, first + place));
        expect(dealt.filter((option, place) => option === dealt[place + 1])).toEqual([]);
        const uses = range(count).map((option) => dealt.filter((one) => one === option).length);
        expect(Math.max(...uses) - Math.min(...uses)).toBeLessThanOrEqual(2);
      }),
      { numRuns: 60 },
    );
  });

  it('gives two variants that share one option no better than chance of sharing another', () => {
    const hands = range(300).map((variant) =>
      ['one', 'other'].map((label) => deal(range(8), label, variant)),
    );
    const sharingOne = hands.flatMap((a, index) =>
      hands.slice(0, index).flatMap((b) => (a[0] === b[0] ? [a[1] === b[1]] : [])),
    );
    expect(sharingOne.filter(Boolean).length / sharingOne.length).toBeLessThan(0.15);
  });

  it('is the same in every release', () => {
    const dealtFrom = (first) => range(12).map((place) => deal([...'abcde'], 'x', first + place));
    expect([0, 1_000_000].map((first) => dealtFrom(first).join(''))).toMatchInlineSnapshot(`
      [
        "debcaebadcbc",
        "bacdecbaedad",
      ]
    `);
    expect([0, 1, 1_000_000].map((variant) => shuffle([...'abcd'], 'x', variant).join('')))
      .toMatchInlineSnapshot(`
      [
        "dbca",
        "badc",
        "dcab",
      ]
    `);
  });
});

describe('a choice', () => {
  const WORDS = ['Ant', 'Bee', 'Cat', 'Dog'];
  const items = WORDS.map((word) => `- [${word === 'Cat' ? 'x' : ' '}] ${word}\n\n  Said ${word}.\n`);
  const choice = (id) => `::::choice{id=${id}}\nWhich?\n\n${items.join('\n')}::::\n`;

  it('is as written without a variant', () => {
    expect(firstBlock(choice('pet')).form.choices).toEqual(WORDS);
  });

  it('has the same order in every release', () => {
    const orderOf = (variant) => firstBlock(choice('pet'), variant).form.choices.join(' ');
    expect([0, 1, 1_000_299].map(orderOf)).toMatchInlineSnapshot(`
      [
        "Dog Ant Cat Bee",
        "Ant Cat Bee Dog",
        "Ant Dog Cat Bee",
      ]
    `);
  });

  it('is shuffled by variant and by question', () => {
    const orders = range(20).map((variant) =>
      compile(choice('pet') + choice('other'), variant).lesson.blocks.map(({ form }) => form.choices),
    );
    expect(unique(orders.map(([pet]) => pet.indexOf('Cat'))).sort()).toEqual([0, 1, 2, 3]);
    expect(orders.filter(([pet, other]) => pet.join() === other.join()).length).toBeLessThan(6);
  });

  it('is marked, by id or by index, in the order that the student sees', async () => {
    const { ids: writtenIds } = firstBlock(choice('pet')).form;
    for (const variant of range(6)) {
      const { lesson, questions } = compile(choice('pet'), variant);
      const { choices, ids } = lesson.blocks[0].form;
      const question = questions.get('pet');
      for (const [index, word] of choices.entries()) {
        expect(ids[index]).toBe(writtenIds[WORDS.indexOf(word)]);
        const attempt = await question.mark(index, {});
        expect(attempt).toEqual(await question.mark(ids[index], {}));
        expect(attempt.verdict).toBe(word === 'Cat' ? 'right' : 'wrong');
        expect(attempt.reply).toBe(`<p>Said ${word}.</p>`);
        expect(question.publish(attempt).response).toBe(index);
      }
    }
  });
});

/** The question starts on line 8, and its first row is on line 26. */
const trip = (...rows) => `::::number{id=trip answer=variant.size per="2 GB/s" unit=s tolerance=5}
How long do {{ variant.size }} take {{ variant.aside }}?

:::hint
Halve {{variant.size}}.
:::

:::mistake{answer="{{ variant.slip }} s"}
Not {{ variant.slip }}.
:::

:::explain
It is \`{{ variant.size }}\`, or $t = {{ variant.slip }}/2$.
:::

:::variants
| size | slip | aside |
|---|---|---|
${rows.join('\n')}
:::
::::
`;
const SIX = '| 6 GB | 6 | |';
const TEN = '| 10 GB | 10 | on *this* [link](term:link) |';

/** The same question with its figures typed in place. */
const typed = (size, aside) =>
  trip()
    .replace(/:::variants.*?:::\n/s, '')
    .replace('=variant.size', `="${size} GB"`)
    .replace(/\{\{ ?variant.size ?\}\}/g, `${size} GB`)
    .replaceAll('{{ variant.slip }}', size)
    .replace(' {{ variant.aside }}', aside);

async function allThatIsShown({ lesson, questions }, ...responses) {
  const question = questions.get('trip');
  const attempts = await Promise.all(responses.map((response) => question.mark(response, {})));
  return { blocks: lesson.blocks, hints: question.hints, attempts };
}

describe('a question with rows', () => {
  it('is its first row without a variant, just as if that had been typed in place', async () => {
    const shown = await allThatIsShown(compile(trip(SIX, TEN)), '3', '6');
    expect(shown).toEqual(await allThatIsShown(compile(typed(6, '')), '3', '6'));
    expect(shown.attempts.map(({ verdict }) => verdict)).toEqual(['right', 'wrong']);
  });

  it('has another row in its prompt, hints, mistakes, code, formulas and key', async () => {
    const variant = [0, 1].find((one) => firstBlock(trip(SIX, TEN), one).html.includes('10'));
    const shown = await allThatIsShown(compile(trip(SIX, TEN), variant), '5', '10', '3');
    const inPlace = compile(typed(10, ' on *this* [link](term:link)'));
    expect(shown).toEqual(await allThatIsShown(inPlace, '5', '10', '3'));
    expect(shown.attempts.map(({ verdict }) => verdict)).toEqual(['right', 'wrong', 'wrong']);
  });

  it('has the same row in every release', () => {
    const body = trip(...[2, 4, 6, 8, 10].map((size) => `| ${size} GB | ${size} | |`));
    const answerOf = (variant) => compile(body, variant).questions.get('trip').reveal({}).solution.value;
    expect([0, 1, 2, 3, 4, 5, 1_000_299].map(answerOf).join(' ')).toMatchInlineSnapshot(`"1 4 5 3 2 4 2"`);
  });

  it('may be of any kind', () => {
    const link = `::::link{id=far machine=teaching-rig narrowest=variant.ends}\nWhich?\n\n:::explain\nSo.\n:::\n
:::variants\n| ends |\n|---|\n| node0,gpu5 |\n| node0,gpu3 |\n:::\n::::`;
    const solutions = [0, 1].map(
      (variant) => compile(link, variant).questions.get('far').reveal({}).solution,
    );
    expect(solutions.sort()).toEqual(['gpu3', 'node0:node1']);
    expect(compile(link).warnings).toEqual([]);
    expect(compile(link.replace('gpu3', 'gpu6')).warnings).toEqual([expect.stringMatching(/would pass for/)]);
  });

  it('keeps any words of a cell as text', () => {
    const word = fc.stringMatching(/^[a-zA-Z0-9%×÷µ=+/]{1,8}$/);
    fc.assert(
      fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), (words) => {
        const aside = words.join(' ');
        expect(firstBlock(trip(`| 6 GB | 6 | ${aside} |`, TEN))).toEqual(firstBlock(typed(6, ` ${aside}`)));
      }),
      { numRuns: 20 },
    );
  });

  it.each([
    [
      'a later row that does not compile',
      trip(SIX, TEN, '| 7 s | 7 | |'),
      /mine.md:28: with this row, .*"s"/,
    ],
    [
      'a row with a cell too few',
      trip(SIX, '| 7 GB | 7 |'),
      /mine.md:27: the header has 3 cells, and this row has 2/,
    ],
    ['a single row', trip(SIX), /mine.md:24: .* needs 2 to 50 rows, and this has 1/],
    ['too many rows', trip(...Array(51).fill(SIX)), /needs 2 to 50 rows, and this has 51/],
    [
      'an unknown column',
      trip(SIX, TEN).replace('variant.size}}', 'variant.sise}}'),
      /mine.md:12: .*"sise".*size, slip/,
    ],
    [
      'a name of two words',
      trip(SIX, TEN).replace('| aside', '| an aside'),
      /mine.md:24: "an aside" cannot name/,
    ],
    ['a name used twice', trip(SIX, TEN).replace('| aside', '| size'), /two columns called "size"/],
    [
      'a table without its rule',
      trip(SIX, TEN).replace('|---|---|---|\n', ''),
      /mine.md:23: :::variants holds one table/,
    ],
    [
      'a value with no table',
      'It is {{ variant.size }}.',
      /mine.md:8: .*only in a question that has a :::variants part/,
    ],
    ['a mistake’s attribute', typed(6, '').replace('"6 s"', '"6 GB"'), /mine.md:15: answer × times/],
  ])('is refused for %s, at its line', (_, body, message) => {
    expect(() => compile(body)).toThrow(message);
  });
});

describe('a run that varies', () => {
  const run = (vary) => `::run{id=copy experiment=device-copy size=64MiB vary="${vary}"}

:::when{run=copy outcome=memory-bound,fits-in-cache assumes="copy.size<200MiB"}
So.
:::
`;

  it('has its own size without a variant, and each size in turn with one, alike in every release', () => {
    const sizeOf = (variant?) => firstBlock(run('size=96MiB size=128MiB'), variant).params.size / 2 ** 20;
    expect(sizeOf()).toBe(64);
    expect(range(6).map(sizeOf).join(' ')).toMatchInlineSnapshot(`"128 64 96 64 96 128"`);
  });

  it('varies only a size or a count, within its bounds', () => {
    expect(() => compile(run('methods=memcpy'))).toThrow(
      /mine.md:8: vary: "methods=memcpy" .* a count: size/,
    );
    expect(() => compile(run('size=9TiB'))).toThrow(/mine.md:8: size/);
  });

  it('fails lanelab check for a size that no text fits, as do rows that share an answer or break a formula', async () => {
    const lessons = {
      'lessons/sizes.md': lessonText(run('size=96MiB size=256MiB')),
      'lessons/formula.md': lessonText(trip(SIX, '| 10 GB | 10 | $\\frac{1$ |')),
      'lessons/rows.md': lessonText(trip(SIX, TEN, '| 6.2 GB | 9 | |', '| 20 GB | 10 | |')),
    };
    const { code, stderr } = await lanelab(['check', '--content', folderOf(lessons)]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/sizes.md:8: no text fits the run "copy" .* on variant-\d .*\(in variant \d\)/);
    expect(stderr).toMatch(/rows.md:28: the answer to this row would pass for that of the row on line 26/);
    expect(stderr).toMatch(/rows.md:29: with this row, a :::mistake would be marked right/);
    expect(stderr).toMatch(/formula.md:27: .*formula.*\(in variant \d\)/);
    expect(stderr).not.toMatch(/rows.md:27/);
  });
});

it('warns of a second explanation, which would never be shown', () => {
  const { warnings } = compile(typed(6, '').replace(':::explain', ':::explain\nSo.\n:::\n\n:::explain'));
  expect(warnings).toEqual([expect.stringMatching(/^mine.md:23: .*only its first :::explain/)]);
});
