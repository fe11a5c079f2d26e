// One step of a lesson, as the report prints it.
import { html, nothing } from 'lit';
import type { ReportEntry, ReportedRun } from '../../../labs/api/report';
import { prose } from '../../ui/markup';
import { count } from '../../../labs/basics/words';

const KINDS = { guess: 'Guess', run: 'Run', question: 'Question' };
const VERDICTS = { right: 'Right', wrong: 'Not yet right', shown: 'The answer was shown', withheld: 'Saved' };

const smallLine = (text?: string) => (text ? html`<p class="small">${text}</p>` : nothing);

function runView({ numbers, changed, text, source }: ReportedRun) {
  const name = `${numbers.length > 1 ? 'Runs' : 'Run'} ${numbers.join(', ')}`;
  return html`<div class="run">
    <p class="small">${name}, ${source}${changed ? html`. <b>Changed settings: ${changed}</b>` : nothing}</p>
    <p class="figures">${text}</p>
  </div>`;
}

function answerLine(answer: string, isRight: boolean) {
  return html`<p class="answer ${isRight ? 'right' : 'wrong'}">
    <span role="img" aria-label=${isRight ? 'Right' : 'Wrong'}>${isRight ? '✓' : '✗'}</span> ${answer}
  </p>`;
}

const withoutSpaces = (text: string) => text.replace(/\s/g, '');

function questionView(entry: ReportEntry) {
  const { answer, earlierAnswers = [], code, solution, explanation, verdict, tries = 0, hints = 0 } = entry;
  const summary = [
    verdict && VERDICTS[verdict],
    tries > 1 && `${tries} tries`,
    hints > 0 && count(hints, 'hint'),
  ];
  const solutionAddsSomething = solution && withoutSpaces(solution) !== withoutSpaces(answer);
  return html`
    ${earlierAnswers.map((earlier) => answerLine(earlier, false))}
    ${tries > 0 ? answerLine(answer, verdict === 'right') : nothing}
    ${code?.trim() ? html`<pre><code>${code}</code></pre>` : nothing}
    ${solutionAddsSomething ? html`<p class="solution">The right answer: ${solution}</p>` : nothing}
    ${explanation ? html`<div class="solution">The answer: ${prose(explanation)}</div>` : nothing}
    ${smallLine(summary.filter(Boolean).join(' · '))}
  `;
}

function bodyOf(entry: ReportEntry) {
  switch (entry.kind) {
    case 'guess':
      return html`<p class="answer">${entry.answer}</p>
        <p class="figures">${entry.detail}</p>`;
    case 'run':
      return entry.runs?.map(runView);
    case 'question':
      return questionView(entry);
  }
}

export function entryView(entry: ReportEntry) {
  return html`<li>
    <p class="eyebrow">${KINDS[entry.kind]}</p>
    <div>${prose(entry.prompt)} ${bodyOf(entry)} ${smallLine(entry.notes?.join(' '))}</div>
  </li>`;
}
