// The dashboard's card for the workshop's plan.
import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Dashboard, WorkshopPlan } from '../../../labs/api/class';
import { sum } from '../../../labs/basics/statistics';
import { lab } from '../../state/lab';
import { valueOf } from '../../ui/events';
import { problemNotice } from '../../ui/problem-notice';
import type { Send } from './controls';

const PLAN_HAS_GONE =
  'The plan that you chose has been renamed or removed, or has an error, so students see the whole course. Choose another.';

function hoursAndMinutes(minutes: number): string {
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
}

function timetable({ summary, steps: entries }: WorkshopPlan) {
  const rows = entries.map(({ lesson, activity, note }, index) => {
    const start = sum(entries.slice(0, index).map(({ minutes }) => minutes));
    return html`<li>
      <span class="small">${hoursAndMinutes(start)}</span>
      <span>
        ${lesson ? html`<a href="/lessons/${lesson}">${lab.lesson(lesson)?.title ?? lesson}</a>` : activity}
        <span class="small">${note}</span>
      </span>
    </li>`;
  });
  return html`<p class="small">${summary} Students see its lessons, and not your notes.</p>
    <ol class="timetable">
      ${rows}
    </ol>`;
}

export function planCard({ plans, settings }: Dashboard, send: Send) {
  const plan = plans.find(({ id }) => id === settings.plan);
  const isGone = settings.plan !== null && !plan;
  const choose = (event: Event) => send('PATCH', '', { plan: valueOf(event) || null });
  return html`<section class="card" aria-labelledby="plan">
    <h2 id="plan">The plan</h2>
    <select aria-labelledby="plan" @change=${choose}>
      ${isGone ? html`<option disabled .selected=${live(true)}>${settings.plan} (not found)</option>` : nothing}
      <option value="" .selected=${live(settings.plan === null)}>None: the whole course</option>
      ${plans.map(({ id, title }) => html`<option value=${id} .selected=${live(id === settings.plan)}>${title}</option>`)}
    </select>
    ${plan ? timetable(plan) : nothing} ${isGone ? problemNotice(PLAN_HAS_GONE) : nothing}
  </section>`;
}
