// Reading the {name=value} attributes of a directive.
import type { ContainerDirective, LeafDirective } from 'mdast-util-directive';
import { z } from 'zod';
import { parseInput, slug } from '../../labs/basics/schemas';

/** Words that are set apart by commas or spaces. */
export const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));

/** Ids become keys of plain objects, and the left side of "run.fact". */
export const stepId = slug.refine((id) => id !== 'machine' && !(id in {}), 'that id is reserved');

export function attributes<Schema extends z.ZodType>(
  schema: Schema,
  node: ContainerDirective | LeafDirective,
) {
  return parseInput(schema, node.attributes ?? {}, 'bad-content');
}

/** The "fact" attribute by itself, for a directive whose other attributes are in that fact's unit. */
export function factAttribute(node: ContainerDirective): string {
  return attributes(z.looseObject({ fact: z.string() }), node).fact;
}
