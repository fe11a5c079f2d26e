import type { Labels, Measurement, Notebook } from './result';

export type Reading = Measurement & { value: number };

const matches = (name: string, labels: Labels) => (row: Measurement) =>
  row.name === name && Object.entries(labels).every(([key, value]) => row.labels[key] === value);

/** A run's measurements. `all` and `find` leave wrong data out, so that no fact can be built on it. */
export class Readings {
  constructor(
    private readonly measurements: Measurement[],
    readonly notebook: Notebook,
  ) {}

  all(name: string, labels: Labels = {}): Reading[] {
    return this.tried(name, labels).filter((row): row is Reading => row.value !== null);
  }

  find(name: string, labels: Labels = {}): Reading | undefined {
    return this.all(name, labels)[0];
  }

  /** Verified or not. */
  tried(name: string, labels: Labels = {}): Measurement[] {
    return this.measurements.filter(matches(name, labels));
  }
}

type Operand = Reading | number | undefined;

export const valueOf = (operand: Operand) => (typeof operand === 'object' ? operand.value : operand);

function combine(operation: (a: number, b: number) => number) {
  return (first: Operand, second: Operand) => {
    const a = valueOf(first);
    const b = valueOf(second);
    return a === undefined || b === undefined ? undefined : operation(a, b);
  };
}

export const ratio = combine((a, b) => a / b);
export const percent = combine((a, b) => (100 * a) / b);
export const difference = combine((a, b) => a - b);
