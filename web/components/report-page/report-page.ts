import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { LabReport } from '../../../labs/api/report';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import { entryView } from './entry-view';
import './report-page.css';

function lessonView({ title, finished, entries }: LabReport['lessons'][number]) {
  return html`<section>
    <h2>${title} <span class="small">${finished ? 'finished' : 'not finished'}</span></h2>
    <ol>
      ${entries.map(entryView)}
    </ol>
  </section>`;
}

const NOTHING_YET = html`<p class="lede">
  Nothing yet. Guesses, runs and answers appear here as they are made.
</p>`;

const PRINT_BUTTON = html`<p class="row unprinted">
  <button class="button primary" @click=${() => print()}>Print, or save as PDF</button>
</p>`;

/** One learner's work, laid out to be printed. An instructor may open any student's. */
@customElement('report-page')
export class ReportPage extends LabElement {
  @property() student = '';
  private readonly report = new Task(this, {
    args: () => [this.student] as const,
    task: ([id], { signal }) =>
      api<LabReport>('GET', id ? `/class/students/${id}/report` : '/report', undefined, signal),
  });

  private personalCodeNotice() {
    const code = lab.me?.personalCode;
    if (!code) return nothing;
    const link = `${location.origin}/#${code.replaceAll('-', '')}`;
    return html`<div class="notice unprinted">
      <p>
        Your personal code is <b><code>${code}</code></b
        >, and your personal link is <b>${link}</b>. Either one signs you in on any device, so keep them to
        yourself.
      </p>
    </div>`;
  }

  private reportView({ nickname, lessons }: LabReport) {
    return html`<header>
        <p class="eyebrow">Lane Lab · ${new Date().toLocaleDateString(undefined, { dateStyle: 'long' })}</p>
        <h1>Lab report${nickname ? `: ${nickname}` : ''}</h1>
      </header>
      ${this.personalCodeNotice()} ${lessons.length === 0 ? NOTHING_YET : PRINT_BUTTON}
      ${lessons.map(lessonView)}`;
  }

  override render() {
    return html`<div class="page column">
      ${this.report.render({ complete: (report) => this.reportView(report), error: problemNotice })}
    </div>`;
  }
}
