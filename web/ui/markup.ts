import { html } from 'lit';
import { unsafeHTML } from 'lit/directives/unsafe-html.js';
import type { Html } from '../../labs/lesson/lesson';
import { describeSource, type Origin } from '../../labs/result/describe';
import { lab } from '../state/lab';
import '../styles/prose.css';

/** The one door for HTML. It comes only from the server's compiler, which has escaped what the author wrote. */
export const compiled = (markup: Html) => unsafeHTML(markup);

export const prose = (markup: Html) => html`<div class="prose">${compiled(markup)}</div>`;

export const sourceBadge = (result: Origin) =>
  html`<span class="badge ${result.source}">${describeSource(result, lab.here)}</span>`;

export const valueOf = (event: Event) => (event.target as HTMLInputElement).value;

export const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;

export function onSubmit(action: () => unknown) {
  return (event: Event) => {
    event.preventDefault();
    action();
  };
}
