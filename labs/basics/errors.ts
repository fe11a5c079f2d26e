/** Something that a user sent or wrote is wrong. The message names the cause and is safe to show. */
export class InputError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** The machine cannot do what was asked. That is an answer, not a failure. */
export class Unsupported extends Error {}

/** A wait passed its deadline, or can never end. */
export class Hung extends Error {}

/** The settings ask for more work than the lab waits for. Unlike `Unsupported`, it always ends the run. */
export class TooMuchWork extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function unknownName(kind: string, name: string, known: Iterable<string>): InputError {
  const names = [...known];
  const choices = names.length > 0 ? `Choose from: ${names.join(', ')}.` : 'There are none to choose from.';
  return new InputError(`unknown-${kind}`, `There is no ${kind} called "${name}". ${choices}`);
}
