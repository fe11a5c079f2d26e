// Where the figures of a tally come from, in words that name no student.
import type { StepRun } from '../../../labs/lesson/step-run';
import { describeSource, HERE } from '../../../labs/result/describe';

export const isOwnMachine = ({ machine }: StepRun) => machine.startsWith('own-');

/** A student may have called a machine of their own anything, their own name included. */
export function sourceOfStudentsRun(run: StepRun): string {
  const machineName = isOwnMachine(run) ? 'a student’s own machine' : run.machineName;
  return describeSource({ ...run, machineName }, HERE.inClass);
}
