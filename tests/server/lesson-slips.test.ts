// One edit to the guide's own lesson gives one error, with its line, its cause and its cure.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { root } from '../../server/basics/paths';
import { compileLesson } from '../../server/content/compile-lesson';
import { Library } from '../../server/content/library';
import { ContentError } from '../../server/files/read-text';
import { rolesWith } from '../../server/markdown/directive-names';
import { render } from '../../server/markdown/render';
import { folderOf } from '../support/content';
import { GUIDE_FILES, lineWith } from '../support/guide';
import { lanelab } from '../support/lab';

const LESSON = GUIDE_FILES['lessons/two-ways.md'];
const library = new Library();
const context = { machines: library.machines, terms: new Set(['bandwidth']), lessons: new Set(), render };

function outcomeOf(text, given = context) {
  try {
    return { served: true, errors: compileLesson('mine', 'mine.md', text, given).warnings };
  } catch (error) {
    if (!(error instanceof ContentError)) throw error;
    return { served: false, errors: error.problems };
  }
}

function edited(from, to) {
  expect(LESSON).toContain(from);
  return LESSON.replace(from, () => to);
}

/** `place` is words on the line that must be named. */
function expectOneError(text, place, cause) {
  const outcome = outcomeOf(text);
  expect(outcome.errors).toEqual([expect.stringMatching(cause)]);
  expect(outcome.errors[0]).toMatch(new RegExp(`^mine.md:${lineWith(text, place)}: `));
  expect(outcomeOf(text.replaceAll('\n', '\r\n'))).toEqual(outcome);
  return outcome;
}

const PROSE = 'Alone, the upload ran';
const HINT = 'Only one direction is in use.';

it('finds nothing wrong with the guide’s lesson, or with any built-in one', async () => {
  expect(outcomeOf(LESSON)).toEqual({ served: true, errors: [] });
  for (const { lesson } of library.outlines) expect((await library.rendered(lesson.id)).warnings).toEqual([]);
}, 120_000);

it('reads a lesson that was pasted with no-break spaces like a clean one', () => {
  const shapeOf = (text) => {
    const { lesson, warnings } = compileLesson('mine', 'mine.md', text, context);
    return JSON.stringify([lesson, warnings]).replaceAll('\u00a0', ' ');
  };
  expect(shapeOf(LESSON.replaceAll(' ', '\u00a0'))).toBe(shapeOf(LESSON));
});

it('finds nothing wrong with the lesson of a release', async () => {
  const released = new Library(join(root, 'tests/release/pinned/51230c7/content'));
  expect((await released.rendered('every-directive')).warnings).toEqual([]);
}, 60_000);

it('knows the name of every part that a question takes', () => {
  const folder = join(root, 'server/questions');
  const code = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => readFileSync(join(folder, name), 'utf8'));
  const parts = code.join().match(/(?<=(takeDirectives|compileEach)\(')[\w-]+/g);
  expect(parts).toContain('mistake');
  expect(parts.filter((name) => rolesWith([]).get(name) !== 'part')).toEqual([]);
});

describe('a block that is not closed rightly', () => {
  it.each([
    [
      'add up to?\n:::\n',
      'add up to?\n',
      ':::predict',
      /":::predict" that opens here is never closed.*":::".*before line 15/,
    ],
    [
      'feed both.\n:::\n',
      'feed both.\n',
      'outcome=both-at-once',
      /":::when" that opens here is never closed/,
    ],
    [
      'of that.\n::::\n',
      'of that.\n',
      '::::choice',
      /"::::choice" that opens here is never closed. Put a line of "::::"/,
    ],
    [`${HINT}\n:::\n`, `${HINT}\n`, ':::hint', /":::hint" that opens here is never closed/],
    ['no help.\n:::\n', 'no help.\n', ':::explain', /":::explain" that opens here is never closed/],
    [
      'no help.\n:::\n::::\n',
      'no help.\n:::\n',
      '::::number',
      /"::::number" that opens here is never closed/,
    ],
    [
      '::::number',
      ':::number',
      ':::number',
      /holds the ":::hint" of line 49, so it needs more colons.*"::::"/,
    ],
    [':::hint', '::::hint', '::::number', /holds the "::::hint" of line 49.*or give the inner one fewer/],
    ['of that.\n::::', 'of that.\n::: ', '::: ', /to close the "::::choice" of line 34, write "::::"/],
    [`${HINT}\n:::`, `${HINT}\n:::: `, ':::: ', /to close the ":::hint" of line 49, write ":::"/],
    [PROSE, `::: \n${PROSE}`, '::: ', /closes nothing, since the "::run" of line 16 takes no closing line/],
    [
      `${HINT}\n:::`,
      `${HINT}\n:::\n::: `,
      '::: ',
      /closes nothing, since the ":::hint" of line 49 is closed on line 51/,
    ],
    [`${HINT}\n:::`, `${HINT} :::`, HINT, /closing colons need a line of their own/],
    [`${HINT}\n:::`, `${HINT}\n    :::`, '    :::', /indented, so it does not close the ":::hint"/],
    [
      PROSE,
      `\`\`\`cuda\nint a;\n\n${PROSE}`,
      '```cuda',
      /code block that opens here with ``` is never closed/,
    ],
    [PROSE, `\`\`\`cuda\nint a;\n\nThen\n\n\`\`\`sh\nls\n\`\`\`\n\n${PROSE}`, '```cuda', /never closed/],
    [PROSE, `$$\na = b\n\n${PROSE}`, '$$', /formula that opens here with \$\$ is never closed/],
    [PROSE, `$$\na = b\n\nThen\n\n$$\nc\n$$\n\n${PROSE}`, '$$', /never closed/],
    [HINT, '$$\na = b', '$$', /never closed/],
    ['rate.\n---\n', 'rate.\n', '---', /header that opens here is never closed.*after line 7/],
  ])('%j as %j', (from, to, place, cause) => {
    expectOneError(edited(from, to), place, cause);
  });

  it('is still served at the very end, as it always was', () => {
    const text = LESSON.replace(/:::\n$/, '');
    expect(expectOneError(text, ':::notes', /":::notes" that opens here is never closed/).served).toBe(true);
  });
});

describe('a mistyped line', () => {
  it.each([
    ['::run', ':run', /"run" takes exactly two colons.*Write ::run/],
    ['::run', ':::run', /"run" takes exactly two colons/],
    ['::run', 'run', /"run" takes exactly two colons/],
    ['::run', '::rnu', /"::rnu" is not a directive. Choose from: run, /],
    ['::run', '    ::run', /is indented.*left margin/],
    ['::run', 'Now ::run', /needs a line of its own/],
    ['ways]{', 'ways] {', /remove the space before "{"/],
    ['ways]{', 'ways{', /"\[" is never closed/],
    ['experiment=duplex', 'experiment=duplx', /no experiment called "duplx"/],
    ['adjust=size}', 'adjust=size size=64 MiB}', /needs quotes: size="64 MiB"/],
    [':::hint', '::: hint', /no space.*before its name. Write :::hint/],
    [':::hint', '::hint', /takes three colons or more/],
    [':::hint', ':::hint Think.', /Start the text on the next line/],
    [':::explain', ':::explian', /":::explian" is not a directive/],
    ['::::number', '::::numbr', /"::::numbr" is not a directive/],
    ['::::choice', ' ::::choice', /is indented/],
    [':::predict{', ':::predict {', /remove the space before "{". Write :::predict{/],
    [':::predict', '\t:::predict', /is indented/],
    ['max=4}', 'max=4', /"{" is never closed/],
    ['max=4}', 'max=4 max=5}', /"max" is given twice/],
    ['id=guess ', 'id=guess, ', /set apart by spaces alone/],
    ['id=guess', 'id: guess', /write id=… with an equals sign/],
    ['id=guess', 'id=“guess”', /curly/],
    ['"12 GB" per=both.uploadAlone', '“12 GB” per=both.uploadAlone', /curly.*Type straight ones/],
    ['"12 GB" per=both.sumTogether', '"12 GB” per=both.sumTogether', /curly/],
    ['"12 GB" per=both.uploadAlone', '"12 GB per=both.uploadAlone', /a quote here has no partner/],
    ['per=both.sumTogether', 'per=both.sum', /unknown fact "both.sum"/],
    ['outcome=some-loss', 'outcome=sum-loss', /no outcome called "sum-loss"/],
    ['- [ ] 64', '-[ ] 64', /a choice starts with "- \[ \] "/],
    ['](term:bandwidth)', '] (term:bandwidth)', /link is mistyped/],
    ['{{ both.sumKept }}', '{ both.sumKept }', /Write {{ both.sumKept }}/],
    ['{{ both.uploadAlone }}. Together', '{{ both.uploadAlone }. Together', /do not pair up/],
    ['## Reading a sum', '## Reading {{ both.sumKept }}', /heading is plain text/],
    [HINT, 'It costs from $5 to $10.', /Write \\\$ for a dollar sign/],
    [HINT, 'Use $\\frac{a}{b}.', /"\$" here has no partner/],
    ['title: Two', 'titel: Two', /no field called "titel", and "title" is missing/],
    ['title: Two ways', 'title: Links: two ways', /in quotes: "Links: two ways at once"/],
    ['summary: Find', 'summary: Aim: find', /in quotes: "Aim: find out/],
    ['- Measure a', '- Measure: a', /objectives\[0\]: .*in quotes: "Measure: a link/],
    ['title: Two ways at once', 'title: Lab #2', /comment.*in quotes: "Lab #2"/],
    ['sum from a one-way rate.\n---', 'sum from a one-way rate.\n--', /must be just "---"/],
  ])('%j as %j', (from, to, cause) => {
    const line = lineWith(LESSON, from) + from.split('\n').length - 1;
    const { errors } = outcomeOf(edited(from, to));
    expect(errors).toEqual([expect.stringMatching(cause)]);
    expect(errors[0]).toMatch(new RegExp(`^mine.md:${line}: `));
  });

  it('that renames a run is reported once, with the line of the run', () => {
    expectOneError(edited('{id=both', '{id=bath'), ':::predict', /no run has that id.*"bath" \(line 16\)/);
  });

  it('is not seen in code, or in prose that only looks like one', () => {
    const prose = [
      '````md\n::: hint\n:run{id=a}\n```\n````',
      'Type `::run {a}`, or std::run(x), at 1:2 (lesson: later) for \\$5.',
      '> :::deeper[Aside]\n> Quoted.\n> :::',
      '- [x](https://example.com)\n- An item\n\n  :::deeper[More]\n  Text.\n  :::',
      '    ::operator new(8);',
    ];
    expect(outcomeOf(`${LESSON}\n${prose.join('\n\n## Next\n\n')}\n`).errors).toEqual([]);
  });
});

describe('a broken formula', () => {
  it.each([
    ['prose', PROSE],
    ['a guess', 'An upload and a download run'],
    ['an outcome', 'They took turns.'],
    ['a choice', '32 GB/s'],
    ['a reply', 'That is both directions added.'],
    ['a hint', HINT],
    ['a mistake', 'You divided by'],
    ['an explanation', 'The idle direction'],
    ['the key points', 'A link has separate wires each way.'],
    ['the notes', 'Show the spread'],
  ])('in %s has its line, and the lesson is still served', (_, words) => {
    const text = edited(words, `So $\\frac{1$ ${words}`);
    expect(expectOneError(text, '\\frac', /formula cannot be typeset: a "{" is never closed/).served).toBe(
      true,
    );
  });

  it.each([
    [HINT, '$$\na = b \\\\\nc = \\fraq{1}{2}\n$$', /there is no command \\fraq/],
    [HINT, '```math\n\\fraq12\n```', /there is no command \\fraq/],
    [PROSE, `:::deeper[Why $\\fraq12$]\nSo.\n:::\n\n${PROSE}`, /there is no command/],
    ['Two ways at once', 'Two ways at $\\fraq{1$', /a title is plain text/],
    ['Reading a sum', 'Reading $\\fraq{1$', /a ## heading is plain text/],
    ['Copy both ways', 'Copy $\\fraq{1$', /a run's title is plain text/],
  ])('in place of %j: %j', (from, to, cause) => void expectOneError(edited(from, to), '\\fraq', cause));
});

describe.each([
  ['a paragraph', (slip) => `One\ntwo {{ both.ceiling }} *and*\nthree\nfour ${slip}\nfive`],
  ['a list', (slip) => `- One\n- two\n  three\n  four ${slip}`],
  ['a table', (slip) => `| A | B |\n|---|---|\n| 1 | 2 |\n| four | ${slip} |`],
  ['a quotation', (slip) => `> One\n> two\n> four ${slip}`],
  ['HTML', (slip) => `<div>\none\nfour ${slip.startsWith('{') ? slip : '{{ a }}'}\n</div>`],
])('in %s', (_, around) => {
  it.each(['{{ both.speed }}', '{{ both.ceiling', '[a](term:none)', '$a^$'])(
    '%s is placed on its own line',
    (slip) => {
      expectOneError(edited(PROSE, `${around(slip)}\n\n${PROSE}`), 'four', /./);
    },
  );
});

describe('any one edit', () => {
  const lines = LESSON.split('\n');
  const marked = lines.flatMap((line, index) => (/^(:|---|\w+:)|\{\{|\]\(/.test(line) ? index : []));
  const outline = { ...context, render: () => '' };

  /** Drops, doubles, pads or curls one of the line's marks. */
  function withMarkChanged(line, pick, change) {
    const marks = [...line.matchAll(/[:{}[\]="]|^-/g)];
    const { index, 0: mark } = marks[pick % marks.length];
    const put = ['', mark + mark, ` ${mark}`, `${mark} `, mark === '"' ? '”' : ''][change];
    return line.slice(0, index) + put + line.slice(index + 1);
  }

  it('to a mark gives at most one error, which is at that line or names it', () => {
    let errorsSeen = 0;
    const property = fc.property(fc.constantFrom(...marked), fc.nat(40), fc.nat(4), (index, pick, change) => {
      const text = lines.with(index, withMarkChanged(lines[index], pick, change)).join('\n');
      const { errors } = outcomeOf(text, outline);
      errorsSeen += errors.length;
      expect(errors.length).toBeLessThan(2);
      for (const error of errors)
        expect(error).toMatch(new RegExp(`^mine.md:${index + 1}: |line ${index + 1}\\b`));
    });
    fc.assert(property, { numRuns: 250, seed: 1 });
    expect(errorsSeen).toBeGreaterThan(125);
  }, 120_000);

  it('that deletes a directive’s line gives one error, at the other end of its block', () => {
    const open = [];
    const pairs = lines.flatMap((line, index) => {
      if (/^:{3,}\w/.test(line)) open.push(index);
      return /^:{3,}$/.test(line) ? [[open.pop(), index]] : [];
    });
    expect(pairs).toHaveLength(11);
    for (const [opening, closing] of pairs) {
      const without = (index) => outcomeOf(lines.toSpliced(index, 1).join('\n'), outline).errors;
      expect(without(closing)).toEqual([expect.stringMatching(`^mine.md:${opening + 1}: .*never closed`)]);
      expect(without(opening)).toEqual([expect.stringMatching(`^mine.md:${closing}: .*closes nothing`)]);
    }
  });
});

it('fails check for a formula in a hint, and places a fact that may be unknown on its own line', async () => {
  const text = `${edited(HINT, 'Use $\\frac{1$.')}\nOne line,\nand {{ machine.c2cLinks }} on the next.\n`;
  const folder = folderOf({ 'lessons/two-ways.md': text });
  const { code, stderr } = await lanelab(['check', '--content', folder, '--lesson', 'two-ways']);
  expect(code).toBe(2);
  expect(stderr).toContain(`two-ways.md:${lineWith(text, '\\frac')}: this formula cannot be typeset`);
  expect(stderr).toContain(`two-ways.md:${lineWith(text, 'c2cLinks')}: this cites machine.c2cLinks`);
}, 180_000);
