// The dashboard's card for the GPUs and the runs that wait for them.
import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import type { ClassSettings, Dashboard, QueueEntry } from '../../../labs/api/class';
import { PROGRAM } from '../../../labs/result/program';
import { lab } from '../../state/lab';
import { settingBox, type Send } from './controls';

const MAX_LISTED = 8;

function gpuBoxes({ gpus }: Dashboard, send: Send) {
  if (gpus.length < 2) return nothing;
  const toggle = (toggled: number) => {
    const inUse = gpus.map(({ used }, index) => (index === toggled ? !used : used));
    const indices = inUse.flatMap((used, index) => (used ? index : []));
    return send('PATCH', '', { gpus: indices } satisfies Partial<ClassSettings>);
  };
  return gpus.map(
    ({ name, used }, index) =>
      html`<label class="option"
        ><input type="checkbox" .checked=${live(used)} @change=${() => toggle(index)} />Use GPU ${index},
        ${name}</label
      >`,
  );
}

function queueEntry({ id, experiment, state, learners, instructor }: QueueEntry, send: Send) {
  const students = learners.length > 2 ? [`${learners.length} students`] : learners;
  const who = [...students, ...(instructor ? ['you'] : [])].join(' and ');
  const title = experiment === PROGRAM ? 'A program' : lab.experiment(experiment).title;
  const doing = state === 'running' ? 'Running' : 'Waiting';
  return html`<li>
    <span><b>${title}</b><span class="small">${doing}, for ${who}</span></span>
    <button class="button quiet" @click=${() => send('DELETE', `/runs/${id}`)}>Cancel</button>
  </li>`;
}

function queueList({ queue }: Dashboard, send: Send) {
  if (queue.length === 0) return html`<p class="small">No run is waiting.</p>`;
  const unlisted = queue.length - MAX_LISTED;
  return html`<ol class="queue">
      ${queue.slice(0, MAX_LISTED).map((entry) => queueEntry(entry, send))}
    </ol>
    ${unlisted > 0 ? html`<p class="small">And ${unlisted} more.</p>` : nothing}`;
}

export function queueCard(dashboard: Dashboard, send: Send) {
  const { missing } = lab.list;
  const day = dashboard.rehearsed ? ` of ${dashboard.rehearsed}` : '';
  return html`<section class="card" aria-labelledby="queue">
    <h2 id="queue">The GPUs</h2>
    ${missing ? html`<p class="small">${missing.problem} Every run is simulated or replayed.</p>` : nothing}
    <div class="options">
      ${settingBox(dashboard, 'paused', 'Pause the queue', send)}
      ${settingBox(dashboard, 'recording', `Replay the rehearsal${day} in place of the GPUs`, send)}
      ${settingBox(dashboard, 'programsOnGpus', 'Run students’ own programs on the GPUs, once they simulate with no error', send)}
      ${gpuBoxes(dashboard, send)}
    </div>
    ${queueList(dashboard, send)}
  </section>`;
}
