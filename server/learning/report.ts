// A learner's work as a lab report: what was asked, what they guessed and answered, and what the runs gave.
import type { LabReport, ReportEntry } from '../../labs/api/class';
import { escapeHtml } from '../../labs/basics/html';
import { unique } from '../../labs/basics/lists';
import { formatQuantity, unitLabel } from '../../labs/basics/units';
import { isDone } from '../../labs/lesson/done';
import { guessedCurve } from '../../labs/lesson/guessed-curve';
import { isRequiredStep, isStep, type Html, type QuestionBlock, type Step } from '../../labs/lesson/lesson';
import { lastGoodResult, lookUp, type Response, type Work } from '../../labs/lesson/work';
import type { Machine } from '../../labs/machine/schema';
import { describeSource, HERE } from '../../labs/result/describe';
import type { Services } from '../http/services';
import type { Key } from '../questions/keys';

/** For use away from the lesson's page, which is what usually fills them in. */
export function withValues(html: Html, work: Work, machine: Machine): Html {
  return html
    .replace(/<\/?lab-term[^>]*>/g, '')
    .replace(/<lab-value of="([^"]*)" fact="([^"]*)"><\/lab-value>/g, (_, of: string, name: string) => {
      const value = lookUp({ of, name }, work, machine) ?? '…';
      return escapeHtml(typeof value === 'string' ? value : formatQuantity(value));
    });
}

export function responseText({ form }: QuestionBlock, key: Key | undefined, response: Response = ''): string {
  if (key?.type === 'choice') return key.labels[Number(response)] ?? '';
  return form.type === 'number' && /[\d.]$/.test(`${response}`)
    ? `${response} ${unitLabel(form.unit)}`.trim()
    : `${response}`;
}

function entryOf(
  block: Step,
  key: Key | undefined,
  work: Work,
  here: string,
): Omit<ReportEntry, 'step'> | undefined {
  if (block.kind === 'run') {
    const result = lastGoodResult(work, block.id);
    const figures = Object.entries(result?.facts ?? {}).flatMap(([, fact]) =>
      fact.measurement === undefined
        ? []
        : `${result?.measurements[fact.measurement]?.title}: ${formatQuantity(fact)}.`,
    );
    return (
      result && {
        kind: 'run',
        prompt: escapeHtml(block.title),
        answer: [result.summary ?? result.reason, ...unique(figures).slice(0, 4)].join(' '),
        detail: describeSource(result, here),
      }
    );
  }
  if (block.kind === 'predict') {
    const value = work.guesses[block.id];
    const result = lastGoodResult(work, block.fact.of);
    if (value === undefined) return undefined;
    const curve = guessedCurve(block, work)?.map(({ devices, speedup }) => `${speedup}× on ${devices}`);
    const actual = result?.facts[block.fact.name];
    const detail = actual ? `The result was ${formatQuantity(actual)}, ${describeSource(result, here)}.` : '';
    return {
      kind: 'guess',
      prompt: block.html,
      answer: curve?.join(', ') ?? formatQuantity({ value, unit: block.unit }),
      detail,
    };
  }
  const attempts = work.attempts[block.id] ?? [];
  const given = attempts.flatMap(({ response }) =>
    response === undefined ? [] : responseText(block, key, response),
  );
  return attempts.length === 0
    ? undefined
    : {
        kind: 'question',
        prompt: block.html,
        answer: given.at(-1) ?? '',
        detail: given.length > 1 ? `At first: ${given[0]}` : '',
        verdict: attempts.at(-1)?.verdict,
        tries: given.length,
        hints: work.hints[block.id]?.length ?? 0,
      };
}

export async function labReport(
  { library, tutor, machines, stores, classroom }: Services,
  learner: string,
): Promise<LabReport['lessons']> {
  const { machine } = await machines.selected(learner);
  const lessons = [];
  for (const outline of library.outlines.filter(
    ({ lesson }) =>
      tutor.doneIn(learner, lesson).size > 0 || stores.work.attempts([learner, lesson.id]).length > 0,
  )) {
    const compiled = await library.rendered(outline.lesson.id);
    const { id, title, blocks } = compiled.lesson;
    const work = tutor.work(learner, compiled);
    const entries = blocks.filter(isStep).flatMap((block) => {
      const entry = entryOf(block, compiled.keys.get(block.id), work, classroom ? HERE.inClass : HERE.alone);
      return entry ? { step: block.id, ...entry, prompt: withValues(entry.prompt, work, machine) } : [];
    });
    if (entries.length > 0)
      lessons.push({
        id,
        title,
        entries,
        finished: blocks.filter(isRequiredStep).every((step) => isDone(step, work)),
      });
  }
  return lessons;
}
