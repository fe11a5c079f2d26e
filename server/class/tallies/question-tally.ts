import type { ChoiceTally, StepTally, WrongAnswer } from '../../../labs/api/class';
import { escapeHtml } from '../../../labs/basics/html';
import { at, unique } from '../../../labs/basics/lists';
import type { Basis } from '../../../labs/lesson/conditions';
import { closesQuestion } from '../../../labs/lesson/done';
import type { Html, QuestionBlock } from '../../../labs/lesson/lesson';
import type { LessonView } from '../../../labs/lesson/view';
import type { Question } from '../../questions/question';
import { figuresFor, hasFigures, type Figures } from './figures';
import { largestGroupsFirst } from './groups';
import type { MemberWork, Try } from './member-work';

const MAX_WRONG_ANSWERS = 3;
const MAX_EXAMPLES = 3;

export function questionTally(
  block: QuestionBlock,
  question: Question,
  view: LessonView,
  students: MemberWork[],
): StepTally {
  const { basis, fillIn, origin } = figuresFor(block, view, students);
  const triesByStudent = students.map(({ tries }) => tries.get(block.id) ?? []);
  const firsts = triesByStudent.flatMap((tries) => tries.slice(0, 1));
  const solution = solutionWith(basis, question);
  const solutionVaries = solution !== solutionWith({ runs: {} }, question);
  const texts = [block.html, ...(block.form.type === 'choice' ? block.form.choices : [])];
  return {
    id: block.id,
    kind: 'question',
    prompt: fillIn(block.html),
    figures: solutionVaries || texts.some(hasFigures) ? origin : undefined,
    tried: firsts.length,
    done: triesByStudent.filter((tries) => tries.some(closesQuestion)).length,
    rightFirstTime: firsts.filter(({ verdict }) => verdict === 'right').length,
    wrong: commonestWrongAnswers(question, triesByStudent, fillIn),
    choices: choiceTallies(block, question, firsts, fillIn),
    solution,
    solutionVaries,
  };
}

function choiceTallies(
  { form }: QuestionBlock,
  question: Question,
  firsts: Try[],
  fillIn: Figures['fillIn'],
): ChoiceTally[] | undefined {
  if (form.type !== 'choice') return undefined;
  return form.choices.map((label, index) => ({
    label: fillIn(label),
    right: index === question.choices?.right,
    students: firsts.filter(({ response }) => response === form.ids[index]).length,
  }));
}

/** What "Show the answer" would give with these figures. */
function solutionWith(basis: Basis, question: Question): string | undefined {
  return question.reveal({ basis }).solutionText;
}

/** Answers that got the same reply are one misconception, whatever digits were typed. */
function commonestWrongAnswers(
  question: Question,
  triesByStudent: Try[][],
  fillIn: Figures['fillIn'],
): WrongAnswer[] {
  const wrong = triesByStudent.flatMap((tries, student) =>
    tries.filter((tried) => !closesQuestion(tried) && tried.reply).map((tried) => ({ student, tried })),
  );
  return largestGroupsFirst(wrong, ({ tried }) => tried.reply)
    .map((alike) => ({ alike, students: unique(alike.map(({ student }) => student)).length }))
    .sort((a, b) => b.students - a.students)
    .slice(0, MAX_WRONG_ANSWERS)
    .map(({ alike, students }) => {
      const examples = unique(alike.map(({ tried }) => tried.responseText ?? ''));
      return {
        answer: escapeHtml(examples.slice(0, MAX_EXAMPLES).join('; ')),
        students,
        talkingPoint: fillIn(talkingPoint(question, at(alike, 0).tried.reply)),
      };
    });
}

/** A stock reply such as "too low" gives an instructor nothing to say, so the question's first hint follows it. */
function talkingPoint(question: Question, reply: Html): Html {
  return question.isWrittenReply(reply) ? reply : reply + (question.hints[0] ?? '');
}
