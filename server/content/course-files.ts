// course.yaml and glossary.yaml. An own folder's are added to the built-in ones.
import { z } from 'zod';
import type { Term } from '../../labs/api';
import { slug } from '../../labs/basics/schemas';
import { lineOfKey, parseYaml } from '../files/yaml';
import type { ContentReader } from './folders';

const courseModule = z.strictObject({ id: slug, title: z.string(), summary: z.string() });
const courseFile = z.strictObject({ version: z.literal(1), modules: z.array(courseModule) });

const glossaryFile = z.strictObject({
  version: z.literal(1),
  terms: z.record(
    slug,
    z.strictObject({ term: z.string(), definition: z.string(), lesson: slug.optional() }),
  ),
});

export type Module = z.output<typeof courseModule>;

export interface Listed<Item> {
  items: Item[];
  /** False if a file could not be read, so that a name which is not among the items may still be right. */
  isWhole: boolean;
}

/** Where two folders define the same id, the later wins. */
function readList<Item extends { id: string }>(
  reader: ContentReader,
  name: string,
  parse: (text: string, file: string) => Item[],
  lastGood?: Item[],
): Listed<Item> {
  const lists = reader.existing(name).map((file) => reader.read(file, (text) => parse(text, file)));
  const items = [...new Map(lists.flatMap((list) => list ?? []).map((item) => [item.id, item])).values()];
  if (!lists.includes(undefined)) return { items, isWhole: true };
  reader.consequences.push(`The lessons are served without the changes in ${name}.`);
  return { items: lastGood ?? items, isWhole: false };
}

export function readModules(reader: ContentReader, lastGood?: Module[]): Listed<Module> {
  return readList(reader, 'course.yaml', (text, file) => parseYaml(courseFile, text, file).modules, lastGood);
}

export function readGlossary(
  reader: ContentReader,
  lessons: ReadonlySet<string>,
  lastGood?: Term[],
): Listed<Term> {
  function parse(text: string, file: string): Term[] {
    return Object.entries(parseYaml(glossaryFile, text, file).terms).map(([id, term]) => {
      if (!term.lesson || lessons.has(term.lesson)) return { id, ...term };
      const line = lineOfKey(text, ['terms', id, 'lesson']);
      reader.problems.push(`${file}:${line}: ${id} names the lesson "${term.lesson}", which does not exist`);
      return { id, ...term, lesson: undefined };
    });
  }
  const { items, isWhole } = readList(reader, 'glossary.yaml', parse, lastGood);
  return { items: items.toSorted((a, b) => a.term.localeCompare(b.term)), isWhole };
}
