import { html } from 'lit';
import { unsafeHTML } from 'lit/directives/unsafe-html.js';
import type { Html } from '../../labs/lesson/lesson';
import '../styles/prose.css';

/** Nothing else puts HTML into the page. It comes from the server's compiler, which has escaped what the author wrote. */
export const trustedHtml = (markup: Html) => unsafeHTML(markup);

export const prose = (markup: Html) => html`<div class="prose">${trustedHtml(markup)}</div>`;
