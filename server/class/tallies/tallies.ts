// What a class has made of each step of a lesson. Nothing here names a student.
import type { StepTally } from '../../../labs/api/class';
import { isStep, type Lesson, type Step } from '../../../labs/lesson/lesson';
import { INSTRUCTOR } from '../../basics/learners';
import { pacer } from '../../basics/pace';
import { Recent } from '../../basics/recent';
import type { Library } from '../../content/library';
import { findQuestion } from '../../learning/find-step';
import type { Machines } from '../../learning/machines';
import { viewOf } from '../../learning/views';
import { WorkCache } from '../../learning/work-cache';
import type { WorkReader } from '../../learning/work-reader';
import type { Runs } from '../../runs/runs';
import type { Student } from '../../store/class-store';
import type { WorkStore } from '../../store/work-store';
import { guessTally } from './guess-tally';
import { readMemberWork, type MemberWork } from './member-work';
import { questionTally } from './question-tally';
import { runTally } from './run-tally';

/** The dashboard and the projector may be at different lessons, and an assistant's dashboard at a third. */
const LESSONS_KEPT = 3;

interface Dependencies {
  library: Library;
  machines: Machines;
  workReader: WorkReader;
  runs: Runs;
  stores: { work: WorkStore };
}

export class Tallies {
  private readonly caches = new Recent<WorkCache<MemberWork>>(LESSONS_KEPT);

  constructor(private readonly dependencies: Dependencies) {}

  async of(roster: Student[], id: string): Promise<StepTally[]> {
    const { library, machines, workReader, runs, stores } = this.dependencies;
    const [compiled, machineList] = await Promise.all([library.rendered(id), machines.list(INSTRUCTOR)]);
    const { lesson } = compiled;
    const students = await this.workOf(roster, lesson);
    const pace = pacer();
    // The instructor may start a lesson again, which the cache does not allow for.
    const instructor = readMemberWork(workReader, stores.work, INSTRUCTOR, lesson);
    const view = viewOf(lesson, workReader.workWithAllRuns(INSTRUCTOR, compiled), machineList);

    function tallyOf(step: Step): StepTally {
      switch (step.kind) {
        case 'predict':
          return guessTally(step, view, students);
        case 'run':
          return runTally(step, lesson, { instructor, students }, runs);
        case 'question':
          return questionTally(step, findQuestion(compiled, step.id), view, students);
      }
    }

    const tallies: StepTally[] = [];
    for (const step of lesson.blocks.filter(isStep)) {
      await pace();
      tallies.push(tallyOf(step));
    }
    return tallies;
  }

  private workOf(roster: Student[], lesson: Lesson): Promise<MemberWork[]> {
    const { workReader, stores } = this.dependencies;
    const cache = this.caches.get(lesson.id) ?? new WorkCache<MemberWork>(stores.work.overview);
    this.caches.set(lesson.id, cache);
    const wanted = roster.map(({ id }) => ({ learner: id, lesson }));
    return cache.all(wanted, ({ learner }) => readMemberWork(workReader, stores.work, learner, lesson));
  }
}
