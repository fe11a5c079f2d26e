// The dashboard's button for a run for the whole class, and how that run stands.
import { html, nothing } from 'lit';
import type { ClassRun, RunTally } from '../../../labs/api/class';
import { count } from '../../../labs/basics/words';
import type { Status } from '../../../labs/result/result';

const ENDINGS: Record<Status, string> = {
  ok: 'The class’s run is done',
  corrupt: 'The class’s run gave wrong data',
  hung: 'The class’s run hung',
  failed: 'The class’s run failed',
  unsupported: 'The class’s run could not be made',
  cancelled: 'The class’s run was cancelled',
};

function standing({ state, paused, status, counts, source, reason }: ClassRun) {
  if (state === 'queued') return `The class’s run is queued${paused ? ', and the queue is paused' : ''}.`;
  if (!status) return 'The class’s run is running…';
  if (status === 'ok') return `${ENDINGS.ok}, ${source}.`;
  if (status === 'cancelled') return `${ENDINGS.cancelled}.`;
  const consequence = counts
    ? 'The lesson has text for this, so students go on from it.'
    : 'It counts for nobody. Run it again, or choose another machine first.';
  return html`<div class="notice fault">
    <p><strong>${ENDINGS[status]}</strong> (${source}). ${reason}</p>
    <p>${consequence}</p>
  </div>`;
}

export function classRunControls({ shareable, classRun, yetToGuess }: RunTally, start: () => void) {
  if (!shareable) return nothing;
  const isUnderWay = classRun !== undefined && classRun.state !== 'done';
  const press = () => {
    if (!isUnderWay) start();
  };
  // A disabled button would lose the keyboard's focus.
  return html`<p>
      <button class="button" aria-disabled=${isUnderWay} @click=${press}>
        ▶ Run once for the whole class
      </button>
    </p>
    <div class="class-run small" role="status">
      ${classRun ? standing(classRun) : nothing}
      ${yetToGuess > 0 ? `${count(yetToGuess, 'student')} will see it once they have guessed.` : nothing}
    </div>`;
}
