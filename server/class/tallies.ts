// What a class has made of each step of a lesson. Nothing here names a student.
import type { StepTally, WrongAnswer } from '../../labs/api/class';
import { escapeHtml } from '../../labs/basics/html';
import { unique } from '../../labs/basics/lists';
import { isStep, type QuestionBlock } from '../../labs/lesson/lesson';
import { lastGoodResult, type Attempt } from '../../labs/lesson/work';
import { describeSource, HERE } from '../../labs/result/describe';
import type { Services } from '../http/services';
import { responseText, withValues } from '../learning/report';
import type { Key } from '../questions/keys';
import type { Student } from '../store/class-store';
import { INSTRUCTOR } from './roster';

const MOST_WRONG_ANSWERS = 3;

type Try = { learner: string; attempt: Attempt };

/** A stock reply such as "too low" gives an instructor nothing to say, so the question's first hint follows it. */
function talkingPoint(key: Key | undefined, reply: string): string {
  const written =
    key?.type === 'choice' ||
    (key && 'mistakes' in key && key.mistakes.some((known) => known.reply === reply));
  return written ? reply : reply + (key?.hints[0] ?? '');
}

/** Answers that got the same reply are one misconception, whatever digits were typed. */
function commonest(question: QuestionBlock, key: Key | undefined, tries: Try[]): WrongAnswer[] {
  const wrong = tries.filter(({ attempt }) => attempt.verdict === 'wrong' && attempt.reply);
  const groups = unique(wrong.map(({ attempt }) => attempt.reply)).map((reply) => {
    const alike = wrong.filter(({ attempt }) => attempt.reply === reply);
    const examples = unique(alike.map(({ attempt }) => responseText(question, key, attempt.response))).slice(
      0,
      3,
    );
    return {
      answer: escapeHtml(examples.join('; ')),
      students: unique(alike.map(({ learner }) => learner)).length,
      talkingPoint: talkingPoint(key, reply),
    };
  });
  return groups.sort((a, b) => b.students - a.students).slice(0, MOST_WRONG_ANSWERS);
}

export async function tallies(
  { library, tutor, machines, stores }: Services,
  students: Student[],
  id: string,
): Promise<StepTally[]> {
  const [compiled, { machine }] = await Promise.all([library.rendered(id), machines.selected(INSTRUCTOR)]);
  const members = new Set(students.map((student) => student.id));
  const { guesses, attempts } = stores.work.allIn(id);
  const ran = stores.runs.doneIn(id);
  const of = <Row extends { learner: string; action: string }>(rows: Row[], action: string) =>
    rows.filter((row) => row.action === action && members.has(row.learner));
  const work = tutor.work(INSTRUCTOR, compiled, true);
  const fill = (html: string) => withValues(html, work, machine);

  return compiled.lesson.blocks.filter(isStep).map((block): StepTally => {
    const { id: step } = block;
    if (block.kind === 'run')
      return {
        id: step,
        kind: 'run',
        prompt: escapeHtml(block.title),
        done: of(ran, step).length,
        shareable: !block.optional && !block.picksChanges,
      };
    if (block.kind === 'predict') {
      const values = of(guesses, step).map(({ value }) => value);
      const result = lastGoodResult(work, block.fact.of);
      const outcome = result && {
        actual: result.facts[block.fact.name],
        source: describeSource(result, HERE.inClass),
      };
      return {
        id: step,
        kind: 'predict',
        prompt: fill(block.html),
        done: values.length,
        unit: block.unit,
        guesses: values.sort((a, b) => a - b),
        ...outcome,
      };
    }
    const tries = of(attempts, step);
    const firsts = [
      ...new Map(tries.toReversed().map(({ learner, attempt }) => [learner, attempt.verdict])).values(),
    ];
    return {
      id: step,
      kind: 'question',
      prompt: fill(block.html),
      tried: firsts.length,
      done: tries.filter(({ attempt }) => attempt.verdict !== 'wrong').length,
      rightFirstTime: firsts.filter((verdict) => verdict === 'right').length,
      wrong: commonest(block, compiled.keys.get(step), tries).map((wrong) => ({
        ...wrong,
        talkingPoint: fill(wrong.talkingPoint),
      })),
    };
  });
}
