// Pieces that several schemas share, and the one way in which a failed parse is put into words.
import { z } from 'zod';
import { InputError, messageOf } from './errors';
import { convert, formatBytes, parseQuantity } from './units';

// Most schemas here are used once or twice, so compiling them costs more than it saves.
z.config({ jitless: true });

export const slug = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,63}$/, 'use lowercase letters, digits and hyphens');

/** Lets a number arrive as text with a unit, as it does from a command line, a lesson or a YAML file. */
export function numberIn<Schema extends z.ZodType<number>>(unit: string, schema: Schema) {
  return z.preprocess((input, context) => {
    if (typeof input !== 'string') return input;
    try {
      return convert(parseQuantity(input, unit), unit);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
      return z.NEVER;
    }
  }, schema);
}

export function byteSize(min: number, max: number) {
  const error = `must be between ${formatBytes(min)} and ${formatBytes(max)}`;
  return numberIn('B', z.number('must be a size, such as 64MiB').min(min, error).max(max, error));
}

const missing: z.core.$ZodErrorMap = (issue) => (issue.input === undefined ? 'is missing' : undefined);

export function tryParse<Schema extends z.ZodType>(schema: Schema, input: unknown) {
  return schema.safeParse(input, { error: missing });
}

export function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message;
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown, code: string) {
  const parsed = tryParse(schema, input);
  if (parsed.success) return parsed.data;
  throw new InputError(code, parsed.error.issues.slice(0, 5).map(describeIssue).join('; '));
}
