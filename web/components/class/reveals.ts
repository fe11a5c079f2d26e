// What the instructor has let the projector show of one lesson. It lasts as long as the tab, through reloads.
import type { GuessTally, StepTally } from '../../../labs/api/class';
import { readFromTab, writeToTab } from '../../state/tab-storage';
import { tracked } from '../../state/tracked';

/** `passed` is a guess that the instructor chose to go on from, with its outcome not shown. */
type Reveal = 'shown' | 'passed';

export class Reveals {
  @tracked private byStep: Record<string, Reveal>;
  private readonly key: string;

  constructor(lesson: string) {
    this.key = `projector-${lesson}`;
    this.byStep = JSON.parse(readFromTab(this.key) ?? '{}') as Record<string, Reveal>;
  }

  isShown({ id }: StepTally): boolean {
    return this.byStep[id] === 'shown';
  }

  toggle(step: StepTally): void {
    this.set([step], this.isShown(step) ? undefined : 'shown');
  }

  pass(guesses: GuessTally[]): void {
    this.set(guesses, 'passed');
  }

  /**
   * The guesses whose outcome a step could give away. Whatever follows a run was written for someone who has seen it, so
   * its words may tell as much as its figures.
   */
  guessesAtRisk(step: StepTally, steps: StepTally[]): GuessTally[] {
    const earlier = steps.slice(0, steps.indexOf(step));
    return earlier
      .filter((guess) => guess.kind === 'predict')
      .filter(({ id, run }) => !Object.hasOwn(this.byStep, id) && earlier.some((other) => other.id === run));
  }

  private set(steps: StepTally[], reveal?: Reveal): void {
    const others = Object.entries(this.byStep).filter(([step]) => !steps.some(({ id }) => id === step));
    const changed = reveal ? steps.map(({ id }): [string, Reveal] => [id, reveal]) : [];
    this.byStep = Object.fromEntries([...others, ...changed]);
    writeToTab(this.key, JSON.stringify(this.byStep));
  }
}
