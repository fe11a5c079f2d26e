// All that one student has done in one assignment. It is read from what was stored, and needs no lesson.
import type { Submission, SubmittedQuestion } from '../../labs/api/assignments';
import { at } from '../../labs/basics/lists';
import type { Basis } from '../../labs/lesson/conditions';
import type { Asked } from '../../labs/lesson/work';
import { isLate } from '../assignments/marks';
import { paperId } from '../assignments/paper-id';
import type { Library } from '../content/library';
import { stepRuns } from '../learning/run-history';
import { withValues } from '../learning/with-values';
import type { Student } from '../store/class-store';
import type { RunStore } from '../store/run-store';
import type { LessonKey, WorkStore } from '../store/work-store';
import { gradeOf, type GradeSources } from './grades';

type Sources = GradeSources & { library: Library; stores: { work: WorkStore; runs: RunStore } };

function basisOf({ library, stores }: Sources, key: LessonKey, asked: Asked): Basis {
  const made = stepRuns(stores.runs.digests(...key), undefined, library);
  const runs: Basis['runs'] = {};
  for (const [step, id] of Object.entries(asked.runs)) {
    const run = made.find((candidate) => candidate.id === id);
    if (run) runs[step] = run;
  }
  return { runs, machine: asked.machine };
}

export function submissionOf(sources: Sources, id: string, student: Student): Submission {
  const { assignments, stores } = sources;
  const { assignment } = assignments.find(id);
  const terms = assignments.termsFor(assignment, student.id);
  const grade = gradeOf(sources, assignment, student.id);

  const questions = assignment.questions.map((question, index): SubmittedQuestion => {
    const key: LessonKey = [student.id, paperId(id, question.lesson)];
    const stored = stores.marks.attempts([...key, question.step]);
    const attempts = stored.map(({ attempt, asked }) => {
      const sentAt = attempt.at ?? '';
      const reply = withValues(attempt.reply, basisOf(sources, key, asked));
      return { ...attempt, reply, at: sentAt, late: isLate(sentAt, terms) };
    });
    const asked = stored.at(-1)?.asked;
    const draft = stores.work.drafts(key).find(({ step }) => step === question.step)?.text;
    const wasSent = attempts.some((attempt) => draft === (attempt.code ?? attempt.draft));
    return {
      question,
      mark: at(grade.marks, index),
      prompt: asked && withValues(asked.block.html, basisOf(sources, key, asked)),
      attempts,
      draft: wasSent ? undefined : draft,
    };
  });
  return {
    student: { id: student.id, name: student.nickname },
    assignment: assignments.describe(id),
    grade,
    questions,
  };
}
