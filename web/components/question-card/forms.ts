import type { Form } from '../../../labs/lesson/forms';
import type { QuestionForm } from '../question-forms/base';

// Each of these files defines the element of its own name, for one kind of question.
import.meta.glob('../question-forms/*-form.ts', { eager: true });

export const formTagOf = ({ type }: Form) => `${type}-form`;

export function createFormElement(form: Form): QuestionForm {
  const element = document.createElement(formTagOf(form)) as QuestionForm;
  element.className = 'question-form';
  return element;
}
