import type { Gradebook } from '../../labs/api/assignments';
import { messageOf } from '../../labs/basics/errors';
import { api } from './api';
import { tracked } from './tracked';

/** The instructor's gradebook. It outlives the dashboard, so that a return from a submission finds it as it was left. */
class GradebookState {
  @tracked value?: Gradebook;
  /** Why the last refresh failed. The value from before it stays. */
  @tracked problem = '';
  /** The id of the assignment whose questions are the columns. With none, each assignment is a column. */
  @tracked shownAssignment = '';
  @tracked search = '';
  private requestsSent = 0;

  async refresh(): Promise<void> {
    const request = ++this.requestsSent;
    try {
      const value = await api<Gradebook>('GET', '/class/gradebook');
      if (request !== this.requestsSent) return;
      this.value = value;
      this.problem = '';
    } catch (error) {
      if (request === this.requestsSent) this.problem = messageOf(error);
    }
  }
}

export const gradebook = new GradebookState();
