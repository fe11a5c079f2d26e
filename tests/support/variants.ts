import { basisOfStep } from '../../labs/lesson/basis';
import { blocksOf } from '../../labs/lesson/lesson';
import { conductRun } from '../../labs/run/conduct';
import { planRun } from '../../labs/run/plan';
import { simulatorExecutor } from '../../labs/run/simulate';
import { Simulations } from '../../server/content/check-simulations';
import { Trials } from '../../server/content/check-trials';
import { compileFromCopy } from '../../server/content/lesson-copy';
import { variantMachine } from '../../server/variants/variant-machine';

/** What `lanelab check` simulates with, but with no worker to start. */
export function simulationsInThread() {
  const executors = { simulator: simulatorExecutor() };
  return new Simulations({
    plan: (request, target) => planRun(request, target, executors),
    run: (planned) => conductRun(planned, executors),
  });
}

/** A variant of a lesson of the library's, without its HTML. */
export function outlineOfVariant(library, id, variant) {
  const context = { machines: library.machines, render: () => '', variant };
  return compileFromCopy(id, `${id}.md`, library.copyOf(id), context);
}

/** By "lesson.question": each variant's right answer, from its own runs, and whether it would take another figure. */
export async function numberAnswers(library, lessonIds, variants) {
  const simulations = simulationsInThread();
  const answers = new Map();
  for (const id of lessonIds) {
    for (const variant of variants) {
      const { lesson, questions } = outlineOfVariant(library, id, variant);
      const numbers = blocksOf(lesson.blocks, 'question').filter(({ form }) => form.type === 'number');
      const cited = numbers.flatMap(({ cites = [] }) => cites);
      const blocks = lesson.blocks.filter((block) => block.kind !== 'run' || cited.includes(block.id));
      const trials = new Trials({ ...lesson, blocks }, library.machines, simulations);
      const { view } = await trials.withOwnSettings(variantMachine(variant));
      for (const block of numbers) {
        const question = questions.get(block.id);
        const context = { basis: basisOfStep(view, block) };
        const answer = Number(question.reveal(context).solution.value.toPrecision(3));
        const passes = async (figure) => (await question.mark(String(figure), context)).verdict === 'right';
        const name = `${id}.${block.id}`;
        answers.set(name, [...(answers.get(name) ?? []), { answer, passes }]);
      }
    }
  }
  return answers;
}

/** The shares of pairs of students in which one's right answer is marked right for the other. */
export async function sharesPassing(students) {
  const all = [];
  const neighbours = [];
  for (const [place, copier] of students.entries()) {
    for (const [otherPlace, other] of students.entries()) {
      if (otherPlace === place) continue;
      const passed = await copier.passes(other.answer);
      all.push(passed);
      if (Math.abs(otherPlace - place) === 1) neighbours.push(passed);
    }
  }
  const shareOf = (passed) => passed.filter(Boolean).length / passed.length;
  return { ofAllPairs: shareOf(all), ofNeighbours: shareOf(neighbours) };
}
