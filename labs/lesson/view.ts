// A lesson as one learner has it before them. The page and the server both work out its figures from this.
import type { ExperimentInfo } from '../definition/experiment-info';
import { chooseMachine, type MachineChoice } from '../run/choose-machine';
import type { MachineInfo } from '../run/target';
import { blocksOf, type Lesson, type RunBlock } from './lesson';
import type { StepRun } from './step-run';
import { findRun, type Work } from './work';

export interface Catalogue {
  machine(id: string): MachineInfo | undefined;
  experiment(id: string): ExperimentInfo;
}

export interface LessonView {
  lesson: Lesson;
  work: Work;
  catalogue: Catalogue;
  selected: MachineInfo;
  /** The ids of earlier runs that the learner has turned back to, by step. */
  picked?: Record<string, string>;
}

export function runBlock({ lesson }: LessonView, step: string): RunBlock | undefined {
  return blocksOf(lesson.blocks, 'run').find(({ id }) => id === step);
}

/** The run whose figures stand in the text that follows a run step. */
export function shownRun({ work, picked }: LessonView, step: string): StepRun | undefined {
  const pickedRun = findRun(work, step, picked?.[step]);
  return pickedRun?.good ? pickedRun : findRun(work, step, work.runs[step]?.current);
}

/** Whether a run goes to the learner's choice of machine, and not to one of the lesson's or to the browser. */
export function followsChoice({ catalogue }: LessonView, { fixed, experiment }: RunBlock): boolean {
  return !fixed && !catalogue.experiment(experiment).browser;
}

/** Where a run would go with the lesson's own settings, for a learner who had chosen this machine. */
export function destinationOf(view: LessonView, block: RunBlock, chosen: MachineInfo): MachineChoice {
  const { catalogue } = view;
  const wanted = {
    experiment: catalogue.experiment(block.experiment),
    params: block.params,
    fixed: !followsChoice(view, block),
  };
  return chooseMachine(wanted, chosen, catalogue.machine(block.fallback));
}
