// Forms and spreadsheets put every value in quotes. Where a schema wants a number or a flag, such text can mean only one thing.
import type { z } from 'zod';

type Tree = Record<PropertyKey, unknown>;

const NUMBER_OR_FLAG = /^(-?(0|[1-9]\d*)(\.\d+)?|true|false)$/;

function wantsNoText(issue: z.core.$ZodIssue): boolean {
  if (issue.code === 'invalid_value') return issue.values.every((value) => typeof value !== 'string');
  return issue.code === 'invalid_type' && ['number', 'int', 'boolean'].includes(issue.expected);
}

/** Changes `data` in place. Gives whether there was such a value at the issue's path. */
function unquote(data: unknown, { path }: z.core.$ZodIssue): boolean {
  const parent = path.slice(0, -1).reduce((tree, key) => tree?.[key] as Tree, data as Tree | undefined);
  const key = path.at(-1) ?? '';
  const value = parent?.[key];
  if (!parent || typeof value !== 'string' || !NUMBER_OR_FLAG.test(value)) return false;
  parent[key] = JSON.parse(value);
  return true;
}

export function parseAllowingQuotes<Schema extends z.ZodType>(schema: Schema, data: unknown) {
  const parsed = schema.safeParse(data);
  let changed = false;
  for (const issue of parsed.error?.issues.filter(wantsNoText) ?? []) {
    if (unquote(data, issue)) changed = true;
  }
  return changed ? schema.safeParse(data) : parsed;
}
