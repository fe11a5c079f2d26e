import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { InputError } from '../../../labs/basics/errors';
import { api } from '../../state/api';
import { lab } from '../../state/lab';
import { newsConnection } from '../../state/news';
import { LabElement } from '../../ui/element';
import { problemNotice } from '../../ui/problem-notice';
import '../machine-picker/machine-picker';
import { joinPage, pageFor } from './routes';
import './app-shell.css';

const LINKS = {
  '/': 'Course',
  '/machine': 'Machine',
  '/builder': 'Builder',
  '/checkup': 'Checkup',
  '/bench': 'Bench',
  '/glossary': 'Glossary',
};

/** Gives false if the server is a class that has yet to be joined. */
async function enter(): Promise<boolean> {
  if (location.pathname === '/teach' && location.hash) {
    const code = location.hash.slice(1);
    // Out of the address bar at once, since this screen may be on the projector.
    history.replaceState(null, '', '/teach');
    await api('POST', '/join', { code });
  }
  try {
    await lab.load();
  } catch (error) {
    if (error instanceof InputError && error.code === 'not-joined') return false;
    throw error;
  }
  newsConnection.open();
  return true;
}

@customElement('app-shell')
export class AppShell extends LabElement {
  /** An object, so that /mystery can be visited twice running. */
  @state() private place = { path: location.pathname };

  private readonly page = new Task(this, {
    args: () => [this.place] as const,
    task: async ([{ path }]) => {
      const page = lab.me || (await enter()) ? await pageFor(path.replace(/(.)\/$/, '$1')) : await joinPage();
      return { path: location.pathname, ...page };
    },
    onComplete: ({ title }) => (document.title = `${title} · Lane Lab`),
  });

  constructor() {
    super();
    window.addEventListener(
      'popstate',
      () => location.pathname !== this.page.value?.path && (this.place = { path: location.pathname }),
    );
    this.addEventListener('click', (event) => this.followLink(event));
  }

  private followLink(event: MouseEvent): void {
    const link = (event.target as Element).closest('a');
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (
      !link ||
      modified ||
      link.origin !== location.origin ||
      link.hash ||
      link.target ||
      link.hasAttribute('download')
    )
      return;
    event.preventDefault();
    if (link.pathname !== location.pathname) {
      history.pushState(null, '', link.href);
      this.place = { path: link.pathname };
    }
    window.scrollTo(0, 0);
    this.querySelector('main')?.focus({ preventScroll: true });
  }

  override render() {
    const waiting = html`<p class="page small waiting" role="status">Looking for GPUs…</p>`;
    const { role, nickname } = lab.me ?? {};
    const links = {
      ...LINKS,
      ...(role === 'instructor' && { '/teach': 'Class' }),
      ...(nickname && { '/report': nickname }),
    };
    return html`
      <a class="skip button" href="#main">Skip to the content</a>
      <header class="top">
        <a class="brand" href="/"><img src="/logo.svg" alt="" width="26" height="26" />Lane Lab</a>
        <nav aria-label="Main" ?hidden=${!lab.me}>
          ${Object.entries(links).map(
            ([path, name]) =>
              html`<a href=${path} aria-current=${path === this.place.path ? 'page' : nothing}>${name}</a>`,
          )}
        </nav>
        ${lab.list.machines.length > 0 ? html`<machine-picker></machine-picker>` : nothing}
      </header>
      <main id="main" tabindex="-1">
        <div class="banner" role="status">
          ${newsConnection.down ? html`<p class="notice">The lab’s server is not answering. This page will reconnect by itself, and your work is saved.</p>` : nothing}
          ${problemNotice(newsConnection.problems.length > 0 && ['The content was not reloaded:', ...newsConnection.problems].join('\n'))}
        </div>
        ${this.page.render({
          pending: () => (lab.list.machines.length > 0 ? nothing : waiting),
          complete: ({ path, content }) => keyed(path, content),
          error: (error) =>
            html`<div class="page">
              ${problemNotice(error)}
              <button class="button retry" @click=${() => location.reload()}>Try again</button>
            </div>`,
        })}
      </main>
      <p class="visually-hidden" aria-live="polite">${lab.announcement}</p>
    `;
  }
}
