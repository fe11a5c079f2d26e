// A lesson's text, and the facts that it cites.

/** Made by the content compiler, which escapes all that an author wrote. */
export type Html = string;

export interface FactRef {
  /** A run's id, or "machine". */
  of: string;
  name: string;
}
