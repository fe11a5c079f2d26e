// What the gradebook and a submission both say of marks.
import { html, nothing } from 'lit';
import type { Grade, MarkStatus } from '../../../labs/api/assignments';

export const STATUS_NAMES: Record<MarkStatus, string> = {
  right: '✓ Right',
  wrong: '✗ Wrong',
  late: 'Late',
  unanswered: 'Not answered',
};

export const isBegun = ({ marks }: Grade) =>
  marks.some((mark) => mark.status !== 'unanswered' || mark.changed || mark.handedIn);

export const submissionPath = (assignment: string, student: string) =>
  `/submissions/${assignment}/${student}`;

export const tag = (word: 'late' | 'extended' | 'changed', applies: boolean) =>
  applies ? html` <span class="tag ${word}">${word}</span>` : nothing;

export const gradeTags = ({ late, extended, marks }: Grade) => [
  tag('late', late),
  tag('extended', extended),
  tag(
    'changed',
    marks.some(({ changed }) => changed),
  ),
];
