// :::program: finish or mend a CUDA program. The draft is marked, and the response is ignored.
import { InputError } from '../../../labs/basics/errors';
import { at } from '../../../labs/basics/lists';
import { count } from '../../../labs/basics/words';
import type { ProgramTask } from '../../../labs/lesson/forms';
import { drawArguments } from '../../../labs/marking/arguments';
import { LIMITS } from '../../../labs/programs/definition/limits';
import { TIMELINE_CUT_SHORT } from '../../../labs/programs/gpus/timeline';
import type { Result } from '../../../labs/result/result';
import { cleanSource } from '../../../labs/run/program-request';
import type { QuestionKind } from '../kind';
import { compileExercise } from '../program/compile-exercise';
import type { Exercise } from '../program/exercise';
import { BASIC_CHECKS, markProgram } from '../program/mark-program';
import { proveExercise } from '../program/prove-exercise';
import { testRunner } from '../program/test-run';

function taskOf({ file, tests, checks }: Exercise): ProgramTask {
  const { target, changes, machine, args } = at(tests, 0);
  const wanted = checks.flatMap(({ rule }) => ('gpus' in rule ? rule.gpus : []));
  return {
    file,
    machine: target.id,
    changes,
    args: drawArguments(args, () => 0),
    hiddenTests: tests.length - 1,
    checks: [...Object.values(BASIC_CHECKS), ...checks.map(({ title }) => title)],
    gpus: Math.max(1, ...wanted.map((gpus) => (gpus === 'all' ? machine.gpus.length : gpus))),
  };
}

/** A marked run has its whole timeline, and a stored one no more than any other program's. */
function cutToSize(result: Result): Result {
  const [timeline] = result.timelines ?? [];
  if (!result.program || !timeline || timeline.spans.length <= LIMITS.spans) return result;
  return {
    ...result,
    timelines: [{ ...timeline, spans: timeline.spans.slice(0, LIMITS.spans) }],
    program: { ...result.program, notes: [...result.program.notes, TIMELINE_CUT_SHORT] },
  };
}

export default {
  type: 'program',
  keepsDraft: true,

  compile(directive) {
    const exercise = compileExercise(directive);
    return { form: { type: 'program', ...taskOf(exercise) }, key: exercise };
  },

  async mark(exercise, _response, { draft = '', simulateProgram, random, keep }) {
    const code = cleanSource(draft);
    if (code.trim() === '') throw new InputError('bad-answer', 'The program is empty.');
    const runTest = testRunner(exercise, simulateProgram);
    const { tests, failure, run } = await markProgram(exercise, code, runTest, random);
    const marked = { code, tests, evidence: { run: keep(cutToSize(run.result)), focus: failure?.focus } };
    if (failure) {
      const { title, finding, reply, mistake } = failure;
      const responseText = `Failed “${title}” on ${at(tests, -1).machineName}${mistake ? ` (${mistake})` : ''}`;
      return { ...marked, response: 'failed', responseText, verdict: 'wrong', finding, reply };
    }
    return {
      ...marked,
      response: 'passed',
      responseText: `Passed ${count(tests.length, 'test')}`,
      verdict: 'right',
      reply: exercise.explanation,
      solutionCode: exercise.solution,
    };
  },

  reveal: ({ explanation, solution }) => ({ reply: explanation, solutionCode: solution }),
  starter: ({ starter }) => starter,
  prove: proveExercise,
  isWrittenReply: ({ checks, replies }, reply) =>
    [...replies.values(), ...checks.map((check) => check.reply)].includes(reply),
} satisfies QuestionKind<'program', Exercise>;
