// Pieces that several schemas share, and the one way in which a failed parse is put into words.
import { z } from 'zod';
import { InputError, messageOf } from './errors';
import { unique } from './lists';
import { plainError } from './plain-errors';
import { convert, formatBytes, parseQuantity } from './units';

// Most schemas here are used once or twice, so compiling them costs more than it saves.
z.config({ jitless: true });
z.config({ customError: plainError });

const MAX_PROBLEMS = 5;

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

/** Options for a check whose message is a whole sentence for a learner, and is shown without its field's name. */
export const sentence = (error: string) => ({ error, params: { isSentence: true } });

const isSentence = (issue: z.core.$ZodIssue) => issue.code === 'custom' && issue.params?.isSentence === true;

/** For a file, whose author can follow a path such as "gpus[1].link". */
export function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message;
}

/** For a form, a request or a command line, where a list is typed as "1,2,4" and has no indices. */
function describeEntry(issue: z.core.$ZodIssue): string {
  if (isSentence(issue)) return issue.message;
  const [name, index, ...deeper] = issue.path;
  if (name === undefined && issue.code === 'invalid_type') return `What was sent ${issue.message}`;
  if (typeof index !== 'number' || deeper.length > 0) return describeIssue(issue);
  return `${String(name)}, entry ${index + 1}: ${issue.message}`;
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown, code: string) {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = unique(parsed.error.issues.slice(0, MAX_PROBLEMS).map(describeEntry));
  throw new InputError(code, problems.join('; '));
}
