import type { Form } from '../../../labs/lesson/forms';
import type { Study } from '../../state/study';

/** The name of the button that sends an answer, and in a paper spends a try. */
export function sendLabel({ paper, withheld }: Study, { type }: Pick<Form, 'type'>): string {
  if (paper && type === 'program') return withheld === 'feedback' ? 'Submit' : 'Check and submit';
  return withheld === 'feedback' ? 'Save answer' : 'Check';
}
