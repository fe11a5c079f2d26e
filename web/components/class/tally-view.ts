// What a class has made of one step, for the dashboard and the projector.
import { html, nothing } from 'lit';
import type { StepTally, WrongAnswer } from '../../../labs/api/class';
import { at, range } from '../../../labs/basics/lists';
import { median } from '../../../labs/basics/statistics';
import { formatQuantity } from '../../../labs/basics/units';
import { prose, trustedHtml } from '../../ui/markup';
import { count } from '../../ui/words';
import './class.css';

const BINS = 24;

/** Guesses on a logarithmic axis, with the result among them once it may be shown. */
function spread(
  { guesses, unit, actual, source }: Extract<StepTally, { kind: 'predict' }>,
  revealed: boolean,
) {
  if (guesses.length === 0) return html`<p class="small">No guesses yet.</p>`;
  const result = revealed && actual && actual.value > 0 ? actual.value : undefined;
  const all = [at(guesses, 0), at(guesses, -1), result ?? at(guesses, 0)];
  const least = Math.min(...all) / 1.3;
  const most = Math.max(...all) * 1.3;
  const place = (value: number) => Math.log(value / least) / Math.log(most / least);
  const bins = range(BINS).map(
    (bin) => guesses.filter((value) => Math.floor(place(value) * BINS) === bin).length,
  );
  const text = (value: number) => formatQuantity({ value: Number(value.toPrecision(3)), unit });
  return html`<figure class="spread">
    <div class="bins" aria-hidden="true">
      ${bins.map((number) => html`<i style="--height: ${number / Math.max(...bins)}">${number || ''}</i>`)}
      ${result ? html`<b style="--place: ${place(result)}"></b>` : nothing}
    </div>
    <p class="ends small" aria-hidden="true">
      ${[least, Math.sqrt(least * most), most].map((value) => html`<span>${text(Number(value.toPrecision(2)))}</span>`)}
    </p>
    <figcaption>
      ${at(guesses, 0) === at(guesses, -1) ? 'Every guess is' : `Guesses run from ${text(at(guesses, 0))} to ${text(at(guesses, -1))}, with a median of`}
      <b>${text(median(guesses))}</b>.
      ${result ? html`The line is the result: <b>${text(result)}</b>, ${source}.` : nothing}
    </figcaption>
  </figure>`;
}

const wrongView = ({ answer, students, talkingPoint }: WrongAnswer, tried: number, revealed: boolean) =>
  html`<li>
    <p><b>${count(students, 'student')}:</b> ${trustedHtml(answer)}</p>
    <i class="bar" style="--share: ${students / tried}"></i>
    ${
      revealed
        ? html`<div class="notice">
            <p class="eyebrow">Talking point</p>
            ${prose(talkingPoint)}
          </div>`
        : nothing
    }
  </li>`;

export function tallyView(step: StepTally, revealed: boolean) {
  if (step.kind === 'run') return html`<h3>${trustedHtml(step.prompt)}</h3>`;
  if (step.kind === 'predict') return html`${prose(step.prompt)} ${spread(step, revealed)}`;
  const { tried, rightFirstTime, wrong } = step;
  return html`${prose(step.prompt)}
    <p class="small">
      ${tried > 0 ? `${rightFirstTime} of ${tried} were right at the first try.` : 'No answers yet.'}
    </p>
    ${
      wrong.length > 0
        ? html`<ul class="wrong" aria-label="The commonest wrong answers">
            ${wrong.map((entry) => wrongView(entry, tried, revealed))}
          </ul>`
        : nothing
    }`;
}

export const STEP_NAMES = { predict: 'Guess', run: 'Run', question: 'Question' };
