// A lesson's text, the facts that it cites, and what it assumes of them.

/** Made by the content compiler, which escapes all that an author wrote. */
export type Html = string;

export interface FactRef {
  /** A run's id, or "machine". */
  of: string;
  name: string;
}

export const OPERATORS = ['<=', '>=', '!=', '<', '>', '='] as const;

/** What a result says of itself that a condition may ask about, beside its facts and settings. */
export const RUN_FIELDS = ['machine', 'source', 'outcome'] as const;

export interface Comparison extends FactRef {
  subject: 'fact' | 'setting' | 'field';
  operator: (typeof OPERATORS)[number];
  /** A fixed value is in the subject's own unit. */
  against: FactRef | { value: unknown };
}

/** A run by itself means that it was made with the lesson's own settings. */
export type Condition = Comparison | { of: string };

/** What a block of a lesson rests on. */
export interface Citing {
  /** The ids of the runs that its text, its key or its conditions name. */
  cites?: string[];
  assumes?: Condition[];
}
