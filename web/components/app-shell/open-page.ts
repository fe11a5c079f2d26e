// Getting a page ready: who is asking, and the page's code. Both outlast an outage.
import { InputError } from '../../../labs/basics/errors';
import { connection } from '../../state/connection';
import { dropCodeFromAddress } from '../../state/link-codes';
import { membership } from '../../state/membership';
import { newsConnection } from '../../state/news';
import { readFromTab, writeToTab } from '../../state/tab-storage';
import { joinPage, pageFor, type Page } from './routes';

export interface Visit {
  path: string;
  /** The learner's own code, if they came by their link. */
  code?: string;
}

/** Set from a reload for a page's code until a page has opened, so that one such reload cannot lead to another. */
const RELOADED_KEY = 'reloaded for code';

/** The server's replies are waited for, so what fails here and is no refusal is the import of the page's code. */
async function withCode(load: () => Promise<Page>, signal: AbortSignal): Promise<Page> {
  for (let isFirstTry = true; ; isFirstTry = false) {
    try {
      return await load();
    } catch (error) {
      if (error instanceof InputError) throw error;
      signal.throwIfAborted();
      const isUp = await connection.isUp();
      if (isUp && !isFirstTry) return reloadOnce(error, signal);
      await connection.untilUp();
      signal.throwIfAborted();
    }
  }
}

/** A browser may remember a failed import, and a new build has other files. No page is on show, so nothing is lost. */
function reloadOnce(cause: unknown, signal: AbortSignal): Promise<never> {
  signal.throwIfAborted();
  const mayReload = !readFromTab(RELOADED_KEY) && writeToTab(RELOADED_KEY, 'yes');
  if (!mayReload) throw new Error('This page could not be loaded from the lab’s server.', { cause });
  location.reload();
  return new Promise(() => undefined);
}

export async function openPage({ path, code }: Visit, signal: AbortSignal): Promise<Page> {
  const isAdmitted = await membership.enter(code);
  signal.throwIfAborted();
  if (isAdmitted) {
    // The class's link has nothing more to give someone who has joined.
    dropCodeFromAddress();
    newsConnection.start();
  }
  const page = await withCode(isAdmitted ? () => pageFor(path) : joinPage, signal);
  writeToTab(RELOADED_KEY, undefined);
  return page;
}
