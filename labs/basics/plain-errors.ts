// What is wrong with a value, in plain words. Each phrase follows the name of the value's field.
import type { z } from 'zod';

type Issue<Code = string> = Extract<z.core.$ZodRawIssue, { code: Code }>;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a set of named fields',
  record: 'a set of named fields',
};
const LONGEST_QUOTE = 40;
const MAX_NAMED_FIELDS = 5;

function quote(value: unknown): string {
  if (typeof value !== 'string') return String(value);
  return `"${value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value}"`;
}

function describeInput(input: unknown): string {
  if (input === null) return 'empty';
  if (Array.isArray(input)) return 'a list';
  if (typeof input === 'object') return 'a set of named fields';
  return typeof input === 'string' ? `the text ${quote(input)}` : quote(input);
}

function oneOf(values: readonly unknown[]): string {
  return `must be ${values.length > 1 ? 'one of ' : ''}${values.map(String).join(', ')}`;
}

function outOfBounds(issue: Issue<'too_big' | 'too_small'>): string {
  const isUpper = issue.code === 'too_big';
  const bound = Number(isUpper ? issue.maximum : issue.minimum);
  const written = bound.toLocaleString('en-US', { maximumFractionDigits: 20 });
  const inclusive = isUpper ? 'at most' : 'at least';

  if (issue.origin === 'string' || issue.origin === 'array') {
    if (!isUpper && bound === 1) return 'must not be empty';
    const [one, many] = issue.origin === 'string' ? ['character', 'characters'] : ['entry', 'entries'];
    return `must have ${issue.exact ? 'exactly' : inclusive} ${written} ${bound === 1 ? one : many}`;
  }
  const exclusive = isUpper ? 'below' : 'above';
  return `must be ${issue.inclusive ? inclusive : exclusive} ${written}`;
}

function unknownFields({ keys }: Issue<'unrecognized_keys'>): string {
  const names = keys.slice(0, MAX_NAMED_FIELDS).map(quote).join(', ');
  return keys.length > 1 ? `there are no fields called ${names}` : `there is no field called ${names}`;
}

function fitsNoAlternative(issue: Issue<'invalid_union'>): string {
  if ('options' in issue && Array.isArray(issue.options)) return oneOf(issue.options);
  const types = issue.errors.flat().map((one) => (one.code === 'invalid_type' ? one : undefined));
  const names = types.map((one) => (one?.path.length === 0 ? TYPE_NAMES[one.expected] : undefined));
  if (names.length === 0 || names.includes(undefined)) return 'is in none of the forms that it may take';
  return `must be ${names.join(' or ')}, not ${describeInput(issue.input)}`;
}

/** It has words for every issue, so that zod's own never show. A schema's own message comes first. */
export function plainError(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? 'something else'}, not ${describeInput(issue.input)}`;
    case 'too_big':
    case 'too_small':
      return outOfBounds(issue);
    case 'invalid_value':
      return oneOf(issue.values);
    case 'not_multiple_of':
      return `must be a multiple of ${issue.divisor}`;
    case 'unrecognized_keys':
      return unknownFields(issue);
    case 'invalid_union':
      return fitsNoAlternative(issue);
    case 'invalid_key':
      return `is not allowed as a name (${issue.issues.map(({ message }) => message).join('; ')})`;
    case 'invalid_format':
      if (issue.format === 'date') return 'must be a date, such as 2025-01-31';
      if (issue.format === 'datetime') return 'must be a date and time, such as 2025-01-31T14:30:00Z';
      return `cannot be ${describeInput(issue.input)}`;
    default:
      return `cannot be ${describeInput(issue.input)}`;
  }
}
