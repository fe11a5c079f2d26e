// The dashboard's cards for the queue and for the day's plan.
import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import type { ClassSettings, Dashboard } from '../../../labs/api/class';
import { sum } from '../../../labs/basics/statistics';
import { lab } from '../../state/lab';
import { valueOf } from '../../ui/events';

export type Send = (method: string, path: string, body?: object) => Promise<void>;

const MOST_LISTED = 8;

export function settingBox(
  { settings }: Dashboard,
  name: 'paused' | 'closed' | 'recording',
  label: string,
  send: Send,
) {
  const toggle = () => send('PATCH', '', { [name]: !settings[name] });
  return html`<label class="option"
    ><input type="checkbox" .checked=${live(settings[name])} @change=${toggle} />${label}</label
  >`;
}

export function queueCard(dashboard: Dashboard, send: Send) {
  const { queue, gpus, rehearsed } = dashboard;
  const toggle = (place: number) =>
    send('PATCH', '', {
      gpus: gpus.flatMap(({ used }, other) => (used !== (other === place) ? other : [])),
    } satisfies Partial<ClassSettings>);
  const who = (learners: string[]) =>
    learners.length > 2 ? `${learners.length} learners` : learners.join(' and ');
  return html`<section class="card" aria-labelledby="queue">
    <h2 id="queue">The GPUs</h2>
    ${lab.list.missing ? html`<p class="small">${lab.list.missing.problem} Every run is simulated.</p>` : nothing}
    <div class="options">
      ${settingBox(dashboard, 'paused', 'Pause the queue', send)}
      ${settingBox(dashboard, 'recording', `Replay the rehearsal${rehearsed ? ` of ${rehearsed}` : ''} in place of the GPUs`, send)}
      ${
        gpus.length > 1
          ? gpus.map(
              ({ name, used }, place) =>
                html`<label class="option"
                  ><input type="checkbox" .checked=${live(used)} @change=${() => toggle(place)} />Use GPU
                  ${place}, ${name}</label
                >`,
            )
          : nothing
      }
    </div>
    ${
      queue.length === 0
        ? html`<p class="small">No run is waiting.</p>`
        : html`<ol class="queue">
            ${queue.slice(0, MOST_LISTED).map(
              ({ id, experiment, state, learners }) =>
                html`<li>
                  <span
                    ><b>${lab.experiment(experiment).title}</b
                    ><span class="small"
                      >${state === 'running' ? 'Running' : 'Waiting'}, for ${who(learners)}</span
                    ></span
                  >
                  <button class="button quiet" @click=${() => send('DELETE', `/runs/${id}`)}>Cancel</button>
                </li>`,
            )}
          </ol>`
    }
    ${queue.length > MOST_LISTED ? html`<p class="small">And ${queue.length - MOST_LISTED} more.</p>` : nothing}
  </section>`;
}

export function planCard({ plans, settings }: Dashboard, send: Send) {
  const plan = plans.find(({ id }) => id === settings.plan);
  const clock = (minutes: number) => `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, '0')}`;
  return html`<section class="card" aria-labelledby="plan">
    <h2 id="plan">The plan</h2>
    <select
      aria-labelledby="plan"
      @change=${(event: Event) => send('PATCH', '', { plan: valueOf(event) || null })}
    >
      <option value="">None: the whole course</option>
      ${plans.map(({ id, title }) => html`<option value=${id} .selected=${id === settings.plan}>${title}</option>`)}
    </select>
    ${
      plan
        ? html`<p class="small">${plan.summary} Students see its lessons, and not your notes.</p>
            <ol class="timetable">
              ${plan.steps.map(
                ({ lesson, activity, note }, index) =>
                  html`<li>
                    <span class="small"
                      >${clock(sum(plan.steps.slice(0, index).map(({ minutes }) => minutes)))}</span
                    >
                    <span>
                      ${lesson ? html`<a href="/lessons/${lesson}">${lab.lesson(lesson)?.title}</a>` : activity}
                      <span class="small">${note}</span>
                    </span>
                  </li>`,
              )}
            </ol>`
        : nothing
    }
  </section>`;
}
