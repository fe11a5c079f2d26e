import { Task, TaskStatus } from '@lit/task';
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
import { PlaceKeeper } from './place-keeper';
import { joinPage, pageFor } from './routes';
import './app-shell.css';

const LINKS = {
  '/': 'Course',
  '/code': 'Code',
  '/machine': 'Machine',
  '/builder': 'Builder',
  '/checkup': 'Checkup',
  '/bench': 'Bench',
  '/glossary': 'Glossary',
};

const withoutTrailingSlash = (path: string) => path.replace(/(.)\/$/, '$1');

/** Loads what every page needs. Gives false if the server is a class that has yet to be joined. */
async function connect(): Promise<boolean> {
  if (location.pathname === '/teach' && location.hash) {
    const code = location.hash.slice(1);
    // Out of the address bar at once, since this screen may be on the projector.
    history.replaceState(history.state, '', '/teach');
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

/** Whether the shell, and not the browser, should follow a click on this link. */
function opensOwnPage(link: HTMLAnchorElement, event: MouseEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return false;
  return link.origin === location.origin && !link.hash && !link.target && !link.hasAttribute('download');
}

function navigationLinks(currentPath: string) {
  const links: Record<string, string> = { ...LINKS };
  if (lab.me?.role === 'instructor') links['/teach'] = 'Class';
  if (lab.me?.nickname) links['/report'] = lab.me.nickname;
  return Object.entries(links).map(
    ([path, name]) =>
      html`<a href=${path} aria-current=${path === currentPath ? 'page' : nothing}>${name}</a>`,
  );
}

function serverDownNotice() {
  if (!newsConnection.down) return nothing;
  return html`<p class="notice">
    The lab’s server is not answering. This page will reconnect by itself, and your work is saved.
  </p>`;
}

function contentProblemsNotice() {
  const { problems } = newsConnection;
  if (problems.length === 0) return nothing;
  return problemNotice(problems.join('\n'));
}

function failedPage(error: unknown) {
  return html`<div class="page">
    ${problemNotice(error)}
    <button class="button retry" @click=${() => location.reload()}>Try again</button>
  </div>`;
}

/** The header, and under it the page that the address names. */
@customElement('app-shell')
export class AppShell extends LabElement {
  /** A new object for each visit, so that /mystery can be visited twice running. */
  @state() private visit = { path: location.pathname };

  private readonly page = new Task(this, {
    args: () => [this.visit] as const,
    task: async ([{ path }]) => {
      const admitted = lab.me !== undefined || (await connect());
      const page = admitted ? await pageFor(withoutTrailingSlash(path)) : await joinPage();
      return { path: location.pathname, ...page };
    },
    onComplete: ({ title }) => (document.title = `${title} · Lane Lab`),
  });

  private readonly places = new PlaceKeeper(this);

  constructor() {
    super();
    window.addEventListener('popstate', () => {
      const isShown = this.page.status === TaskStatus.COMPLETE && location.pathname === this.page.value?.path;
      if (!isShown) this.visit = { path: location.pathname };
    });
    this.addEventListener('click', (event) => this.followLink(event));
  }

  private followLink(event: MouseEvent): void {
    const link = (event.target as Element).closest('a');
    if (!link || !opensOwnPage(link, event)) return;
    event.preventDefault();
    if (link.pathname !== location.pathname) {
      this.places.push(link.href);
      this.visit = { path: link.pathname };
    }
    window.scrollTo(0, 0);
    this.querySelector('main')?.focus({ preventScroll: true });
  }

  override render() {
    const hasMachines = lab.list.machines.length > 0;
    const waiting = html`<p class="page small waiting" role="status">Looking for GPUs…</p>`;
    return html`
      <a class="skip button" href="#main">Skip to the content</a>
      <header class="top">
        <a class="brand" href="/"><img src="/logo.svg" alt="" width="26" height="26" />Lane Lab</a>
        <nav aria-label="Main" ?hidden=${!lab.me}>${navigationLinks(this.visit.path)}</nav>
        ${hasMachines ? html`<machine-picker></machine-picker>` : nothing}
      </header>
      <main id="main" tabindex="-1">
        <div class="banner" role="status">${serverDownNotice()} ${contentProblemsNotice()}</div>
        ${this.page.render({
          pending: () => (hasMachines ? nothing : waiting),
          complete: ({ path, content }) => keyed(path, content),
          error: failedPage,
        })}
      </main>
      <p class="visually-hidden" aria-live="polite">${lab.announcement}</p>
    `;
  }
}
