// Marks a student's answers again from nothing: their variant is compiled, and each run is simulated afresh.
import { isDeepStrictEqual } from 'node:util';
import type { AssignedQuestion, Reproduction } from '../../labs/api/assignments';
import { InputError } from '../../labs/basics/errors';
import { basisAsAsked } from '../../labs/lesson/basis';
import type { Basis } from '../../labs/lesson/conditions';
import type { Asked, Attempt } from '../../labs/lesson/work';
import { seededRandom } from '../../labs/simulator/random';
import { isLate, isTry } from '../assignments/marks';
import { paperId } from '../assignments/paper-id';
import type { OpenLesson, Papers } from '../assignments/papers';
import { INSTRUCTOR } from '../basics/learners';
import type { Runner } from '../executors/runner';
import { findQuestion, findStep } from '../learning/find-step';
import type { MarkingRuns } from '../learning/marking-runs';
import type { Tutor } from '../learning/tutor';
import type { WorkReader } from '../learning/work-reader';
import type { GradeSources } from './grades';

interface Sources extends GradeSources {
  papers: Papers;
  tutor: Tutor;
  workReader: WorkReader;
  runner: Runner;
  markingRuns: MarkingRuns;
}

interface Answer {
  learner: string;
  open: OpenLesson;
  question: AssignedQuestion;
  attempt: Attempt;
  asked: Asked;
}

async function runThatDiffers(
  { tutor, runner, markingRuns }: Sources,
  { learner, open }: Answer,
  basis: Basis,
) {
  const { lesson } = open.compiled;
  for (const [id, { machine, changes, params, facts }] of Object.entries(basis.runs)) {
    const { experiment, title } = findStep(lesson, 'run', id);
    const target = await tutor.targetOf(learner, machine, { lesson: lesson.id, id });
    const again = await markingRuns.carryOut(
      INSTRUCTOR,
      runner.plan({ experiment, changes, params }, target),
    );
    // A stored result has been through JSON, which drops what is undefined.
    if (!isDeepStrictEqual(JSON.parse(JSON.stringify(again.facts)), facts)) return title;
  }
  return undefined;
}

async function differenceIn(sources: Sources, answer: Answer): Promise<string | undefined> {
  const { learner, open, question, attempt, asked } = answer;
  const basis = basisAsAsked(asked, sources.workReader.work(learner, open.compiled));
  const run = await runThatDiffers(sources, answer, basis);
  if (run) return `The run “${run}” now gives other figures.`;

  const { verdict } = await findQuestion(open.compiled, question.step).mark(attempt.response ?? '', {
    ...sources.markingRuns.inTurnOf(INSTRUCTOR),
    basis,
    draft: attempt.code ?? attempt.draft,
    random: seededRandom(attempt.seed ?? 0),
    keep: () => '',
  });
  return verdict === attempt.verdict ? undefined : `It was marked ${attempt.verdict}, and is now ${verdict}.`;
}

function whyUnmarkable(error: unknown): string {
  if (!(error instanceof InputError)) throw error;
  return `It could not be marked again. ${error.message}`;
}

/** For each question, it takes the try that counts, or else the last. */
export async function reproduce(sources: Sources, id: string, learner: string): Promise<Reproduction> {
  const { assignments, papers, stores } = sources;
  const { assignment } = assignments.find(id);
  const terms = assignments.termsFor(assignment, learner);
  const reproduction: Reproduction = { checked: 0, differences: [] };
  for (const question of assignment.questions) {
    const { lesson, step } = question;
    const tries = stores.marks
      .attempts([learner, paperId(id, lesson), step])
      .filter(({ attempt }) => isTry(attempt));
    const counted = tries.findLast(({ attempt }) => !isLate(attempt.at ?? '', terms)) ?? tries.at(-1);
    if (!counted) continue;

    const open = await papers.open(learner, paperId(id, lesson));
    const difference = await differenceIn(sources, { learner, open, question, ...counted }).catch(
      whyUnmarkable,
    );
    reproduction.checked++;
    if (difference) reproduction.differences.push({ lesson, step, difference });
  }
  return reproduction;
}
