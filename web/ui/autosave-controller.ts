import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { messageOf } from '../../labs/basics/errors';
import { connection } from '../state/connection';
import type { Draft } from '../state/drafts';

const SAVE_AFTER_MS = 400;

/** Saves an editor's draft when the typing pauses, when the editor comes and goes, and after an outage. */
export class AutosaveController implements ReactiveController {
  /** Why the last save failed. */
  problem = '';
  private timer?: ReturnType<typeof setTimeout>;
  private stopWatching?: () => void;

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly draftOf: () => Draft,
  ) {
    host.addController(this);
  }

  get draft(): Draft {
    return this.draftOf();
  }

  hostConnected(): void {
    this.stopWatching = connection.onBack(() => this.save());
    this.save();
  }

  hostDisconnected(): void {
    this.stopWatching?.();
    this.save();
  }

  write(text: string): void {
    this.draft.write(text);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  save(): void {
    clearTimeout(this.timer);
    this.draft.save().then(
      () => this.report(''),
      (error: unknown) => this.report(`Your draft is not saved. ${messageOf(error)}`),
    );
  }

  private report(problem: string): void {
    this.problem = problem;
    this.host.requestUpdate();
  }
}
