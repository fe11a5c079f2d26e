// Every directive, and where it may stand. This serves only to explain mistakes: each is compiled by its own module.

/** A block stands at a lesson's top level, as a question does. A part stands in a question, and a box in any text. */
export type Role = 'block' | 'question' | 'part' | 'box';

const NAMES: Record<Exclude<Role, 'question'>, string[]> = {
  block: ['run', 'predict', 'curve', 'when', 'key-points', 'read-next', 'notes'],
  part: ['hint', 'explain', 'mistake', 'rule', 'check', 'test', 'variants'],
  box: ['deeper', 'flow', 'steps'],
};

export type Roles = ReadonlyMap<string, Role>;

export function rolesWith(questionKinds: Iterable<string>): Roles {
  const named = (role: Role, names: Iterable<string>) => [...names].map((name) => [name, role] as const);
  return new Map([
    ...named('block', NAMES.block),
    ...named('question', questionKinds),
    ...named('part', NAMES.part),
    ...named('box', NAMES.box),
  ]);
}

/** These have two colons, hold no text, and are not closed. */
export const isOneLine = (name: string) => name === 'run' || name === 'test';
