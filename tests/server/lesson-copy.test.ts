import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Library } from '../../server/content/library';
import { folderOf, lessonText } from '../support/content';

const FIGURE =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 20"><text y="15">Drawn words</text></svg>';

it('compiles a copy of a lesson after its figure, its term and the lesson that it links to have gone', async () => {
  const text = lessonText(
    'A [word](term:own-word), and [more](lesson:other).\n\n![A drawing](figures/a.svg)',
  );
  const folder = folderOf({
    'lessons/mine.md': text,
    'lessons/other.md': lessonText('Other words.'),
    'figures/a.svg': FIGURE,
    'glossary.yaml': 'version: 1\nterms:\n  own-word: { term: Word, definition: A word. }\n',
  });
  const copy = new Library(folder).copyOf('mine');
  expect(copy).toEqual({ text, files: { 'figures/a.svg': FIGURE } });

  rmSync(folder, { recursive: true });
  const { lesson } = await new Library().compileCopy('week-1~mine', copy, 3);
  expect(lesson.id).toBe('week-1~mine');
  expect(JSON.stringify(lesson.blocks)).toContain('Drawn words');
});

it('copies the programs of a lesson’s exercises, and reads no file but the copy’s', async () => {
  const library = new Library();
  const copy = library.copyOf('first-kernel');
  expect(Object.keys(copy.files)).toContainEqual(expect.stringMatching(/^programs\/.*\.cu$/));
  await expect(library.compileCopy('a~first-kernel', { ...copy, files: {} }, 1)).rejects.toThrow(
    /the copy of this lesson has no file/,
  );
});
