// The figures that stand in a prompt when it is shown to the whole class.
import { unique } from '../../../labs/basics/lists';
import { basisOfStep } from '../../../labs/lesson/basis';
import { allHold, type Basis } from '../../../labs/lesson/conditions';
import type { Html, PredictBlock, QuestionBlock } from '../../../labs/lesson/lesson';
import { hasOwnSettings } from '../../../labs/lesson/step-run';
import type { LessonView } from '../../../labs/lesson/view';
import { describeSource, HERE } from '../../../labs/result/describe';
import { withValues } from '../../learning/with-values';
import { largestGroupsFirst } from './groups';
import type { MemberWork } from './member-work';
import { isOwnMachine, sourceOfStudentsRun } from './sources';

type Block = PredictBlock | QuestionBlock;

export interface Figures {
  basis: Basis;
  fillIn: (html: Html) => Html;
  /** A sentence that says whose they are. */
  origin?: string;
}

/** A block may cite a run only in what it assumes, and then shows none of its figures. */
export const hasFigures = (html: Html) => html.includes('<lab-value ');

function figuresFrom(basis: Basis, origin?: string): Figures {
  return { basis, origin, fillIn: (html) => withValues(html, basis) };
}

/** What a student was asked with, or else their runs with the lesson's own settings. */
function basisOfStudent(block: Block, cited: string[], { bases, runs }: MemberWork): Basis {
  const asked = bases.get(block.id);
  if (asked) return asked;
  const basis: Basis = { runs: {} };
  for (const step of cited) {
    const run = runs.get(step)?.findLast((made) => made.good && hasOwnSettings(made));
    if (!run) continue;
    basis.runs[step] = run;
    const { machineName: name, source, machineFacts: facts } = run;
    if (facts) basis.machine = { name, source, facts };
  }
  return basis;
}

/** The instructor's. Where the instructor has not made the runs, they are a student's, on the commonest machine. */
export function figuresFor(block: Block, instructorsView: LessonView, students: MemberWork[]): Figures {
  const guessedRun = block.kind === 'predict' ? block.fact.of : undefined;
  const cited = block.cites?.filter((step) => step !== guessedRun) ?? [];
  const runsOf = (basis: Basis) => cited.flatMap((step) => basis.runs[step] ?? []);
  const isComplete = (basis: Basis) => runsOf(basis).length === cited.length;

  const instructors = basisOfStep(instructorsView, block) ?? { runs: {} };
  if (cited.length === 0) {
    const { machine } = instructors;
    return figuresFrom(instructors, machine && `The figures are those of ${machine.name}.`);
  }
  if (isComplete(instructors)) {
    const sources = unique(runsOf(instructors).map((run) => describeSource(run, HERE.inClass)));
    return figuresFrom(instructors, `The figures were ${sources.join(', and ')}.`);
  }

  const usable = students
    .map((work) => basisOfStudent(block, cited, work))
    .filter(
      (basis) => isComplete(basis) && allHold(block.assumes, basis) && !runsOf(basis).some(isOwnMachine),
    );
  const machinesOf = (basis: Basis) => JSON.stringify(runsOf(basis).map(({ machine }) => machine));
  const basis = largestGroupsFirst(usable, machinesOf)[0]?.[0];
  if (!basis) return figuresFrom(instructors, 'Its figures will come from a run that has yet to be made.');
  const sources = unique(runsOf(basis).map(sourceOfStudentsRun));
  return figuresFrom(basis, `The figures are one student’s, ${sources.join(', and ')}.`);
}
