import type { QuestionBlock } from '../../../labs/lesson/lesson';
import type { Attempt, Response } from '../../../labs/lesson/work';
import type { Study } from '../../state/study';

export interface FormState {
  id: string;
  block: QuestionBlock;
  study: Study;
  draft?: Response;
  attempts: Attempt[];
  /** The attempt that ended the question. */
  closing?: Attempt;
  setDraft: (draft: Response) => void;
}
