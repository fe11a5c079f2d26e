// The figures that stand in a prompt when it is shown to the whole class.
import { at, unique } from '../../../labs/basics/lists';
import { basisOfStep } from '../../../labs/lesson/basis';
import type { Basis } from '../../../labs/lesson/conditions';
import type { Html, PredictBlock, QuestionBlock } from '../../../labs/lesson/lesson';
import type { LessonView } from '../../../labs/lesson/view';
import { describeSource, HERE } from '../../../labs/result/describe';
import { withValues } from '../../learning/with-values';
import { largestGroupsFirst } from './groups';
import type { MemberWork } from './member-work';
import { isOwnMachine, sourceOfStudentsRun } from './sources';

export interface Figures {
  basis: Basis;
  fillIn: (html: Html) => Html;
  /** A sentence, if they come from runs. */
  origin?: string;
}

function figuresFrom(basis: Basis, origin?: string): Figures {
  return { basis, origin, fillIn: (html) => withValues(html, basis) };
}

/** The instructor's. Where the instructor has not made the runs, they are those that most students were asked with. */
export function figuresFor(
  block: PredictBlock | QuestionBlock,
  instructorsView: LessonView,
  students: MemberWork[],
): Figures {
  const guessedRun = block.kind === 'predict' ? block.fact.of : undefined;
  const cited = block.cites?.filter((step) => step !== guessedRun) ?? [];
  const runsOf = (basis: Basis) => cited.flatMap((step) => basis.runs[step] ?? []);
  const isComplete = (basis: Basis) => runsOf(basis).length === cited.length;

  const instructors = basisOfStep(instructorsView, block) ?? { runs: {} };
  if (cited.length === 0) return figuresFrom(instructors);
  if (isComplete(instructors)) {
    const sources = unique(runsOf(instructors).map((run) => describeSource(run, HERE.inClass)));
    return figuresFrom(instructors, `The figures were ${sources.join(', and ')}.`);
  }

  const asked = students
    .flatMap(({ bases }) => bases.get(block.id) ?? [])
    .filter((basis) => isComplete(basis) && !runsOf(basis).some(isOwnMachine));
  const requestsOf = (basis: Basis) =>
    JSON.stringify(runsOf(basis).map(({ machine, changes, params }) => [machine, changes, params]));
  const [commonest] = largestGroupsFirst(asked, requestsOf);
  if (!commonest) return figuresFrom(instructors);
  const basis = at(commonest, 0);
  const sources = unique(runsOf(basis).map(sourceOfStudentsRun));
  return figuresFrom(basis, `The figures are one student’s, ${sources.join(', and ')}.`);
}
