// What a class has made of one step, for the dashboard and the projector.
import { html, nothing } from 'lit';
import type { ChoiceTally, QuestionTally, StepTally, WrongAnswer } from '../../../labs/api/class';
import { count } from '../../../labs/basics/words';
import { prose, trustedHtml } from '../../ui/markup';
import '../step-figure/lab-steps';
import { guessSpread } from './guess-spread';
import './class.css';

export const STEP_NAMES = { predict: 'Guess', run: 'Run', question: 'Question' };

function choiceList({ choices, tried }: QuestionTally, revealed: boolean) {
  if (!choices) return nothing;
  const plain = ({ label }: ChoiceTally) => html`<li>${trustedHtml(label)}</li>`;
  const marked = ({ label, right, students }: ChoiceTally) =>
    html`<li class=${right ? 'is-right' : ''}>
      ${trustedHtml(label)}
      <span class="chosen">
        <span>${right ? html`<b>✓ Right</b> · ` : nothing}${count(students, 'student')}</span>
        <i class="bar" style="--share: ${students / Math.max(1, tried)}"></i>
      </span>
    </li>`;
  return html`<ol class="choice-list" aria-label="The choices">
    ${choices.map(revealed ? marked : plain)}
  </ol>`;
}

function solutionLine({ choices, solution, solutionVaries }: QuestionTally) {
  if (choices || !solution) return nothing;
  return html`<p class="right-answer">
    ${solutionVaries ? 'With these figures, the answer is' : 'The answer:'} <b>${solution}</b>
    ${solutionVaries ? html`<span class="small">A student with other figures has another answer.</span>` : nothing}
  </p>`;
}

function wrongAnswers({ wrong, tried, choices }: QuestionTally) {
  if (wrong.length === 0) return nothing;
  const entryView = ({ students, answer, talkingPoint }: WrongAnswer) =>
    html`<li>
      <p><b>${count(students, 'student')}:</b> ${trustedHtml(answer)}</p>
      ${choices ? nothing : html`<i class="bar" style="--share: ${students / tried}"></i>`}
      <div class="notice">
        <p class="eyebrow">Talking point</p>
        ${prose(talkingPoint)}
      </div>
    </li>`;
  return html`<ul class="wrong" aria-label="The commonest wrong answers">
    ${wrong.map(entryView)}
  </ul>`;
}

function answersSoFar({ tried, rightFirstTime, choices }: QuestionTally, revealed: boolean): string {
  if (tried === 0) return 'No answers yet.';
  if (!revealed) return `${count(tried, 'student')} ${tried === 1 ? 'has' : 'have'} answered.`;
  const counted = choices ? ' The choices count first tries.' : '';
  return `${rightFirstTime} of ${tried} were right at the first try.${counted}`;
}

/** Unless it is `revealed`, it has nothing of the step's outcome or its answer. */
export function tallyView(step: StepTally, revealed: boolean) {
  if (step.kind === 'run') return html`<h3>${trustedHtml(step.prompt)}</h3>`;
  const prompt = html`${prose(step.prompt)}
  ${step.figures ? html`<p class="small">${step.figures}</p>` : nothing}`;
  if (step.kind === 'predict') return html`${prompt} ${guessSpread(step, revealed)}`;
  return html`${prompt} ${choiceList(step, revealed)} ${revealed ? solutionLine(step) : nothing}
    <p class="small">${answersSoFar(step, revealed)}</p>
    ${revealed ? wrongAnswers(step) : nothing}`;
}
