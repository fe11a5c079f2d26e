// All that one student has done in one assignment.
import type { Submission, SubmittedQuestion, Terms } from '../../labs/api/assignments';
import { at } from '../../labs/basics/lists';
import type { Basis } from '../../labs/lesson/conditions';
import { describeGoal } from '../../labs/lesson/describe';
import { blocksOf } from '../../labs/lesson/lesson';
import { citedMachine } from '../../labs/lesson/step-run';
import type { Asked } from '../../labs/lesson/work';
import { isLate } from '../assignments/marks';
import { paperId } from '../assignments/paper-id';
import type { Papers } from '../assignments/papers';
import type { Library } from '../content/library';
import { stepRuns } from '../learning/run-history';
import { withValues } from '../learning/with-values';
import type { Student } from '../store/class-store';
import type { RunStore } from '../store/run-store';
import type { LessonKey, WorkStore } from '../store/work-store';
import { gradeOf, type GradeSources } from './grades';

type Sources = GradeSources & {
  library: Library;
  papers: Papers;
  stores: { work: WorkStore; runs: RunStore };
};

function basisOf({ library, stores }: Sources, key: LessonKey, asked: Asked): Basis {
  const made = stepRuns(stores.runs.digests(...key), undefined, library);
  const runs: Basis['runs'] = {};
  for (const [step, id] of Object.entries(asked.runs)) {
    const run = made.find((candidate) => candidate.id === id);
    if (run) runs[step] = run;
  }
  return { runs, machine: asked.machine };
}

/** An answered question is read from what was stored, so a paper that no longer opens takes away only its solution. */
async function questionAsSet(sources: Sources, key: LessonKey, step: string, asked?: Asked) {
  const open = await sources.papers.open(...key).catch(() => undefined);
  const blocks = asked ? [asked.block] : (open?.compiled.lesson.blocks ?? []);
  const block = blocksOf(blocks, 'question').find(({ id }) => id === step);
  if (!block) return {};
  const basis = asked
    ? basisOf(sources, key, asked)
    : { runs: {}, machine: open?.paper && citedMachine(open.paper.machine) };
  return {
    prompt: withValues(block.html, basis),
    goal: describeGoal(block.form),
    solution: open?.compiled.questions.get(step)?.reveal({ basis }).solutionText,
  };
}

async function workOn(sources: Sources, key: LessonKey, step: string, terms: Terms) {
  const { stores } = sources;
  const stored = stores.marks.attempts([...key, step]);
  const attempts = stored.map(({ attempt, asked }) => {
    const sentAt = attempt.at ?? '';
    const reply = withValues(attempt.reply, basisOf(sources, key, asked));
    return { ...attempt, reply, at: sentAt, late: isLate(sentAt, terms) };
  });
  const saved = stores.work.drafts(key).find((row) => row.step === step)?.text;
  const draft = attempts.some((attempt) => saved === (attempt.code ?? attempt.draft)) ? undefined : saved;
  return { attempts, draft, ...(await questionAsSet(sources, key, step, stored.at(-1)?.asked)) };
}

export async function submissionOf(sources: Sources, id: string, student: Student): Promise<Submission> {
  const { assignments } = sources;
  const { assignment } = assignments.find(id);
  const described = assignments.describe(id);
  const terms = assignments.termsFor(assignment, student.id);
  const grade = gradeOf(sources, assignment, student.id);

  const questions: SubmittedQuestion[] = [];
  for (const [index, question] of assignment.questions.entries()) {
    const work = await workOn(sources, [student.id, paperId(id, question.lesson)], question.step, terms);
    questions.push({ question, mark: at(grade.marks, index), ...work });
  }
  return { student: { id: student.id, name: student.nickname }, assignment: described, grade, questions };
}
