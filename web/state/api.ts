import { InputError } from '../../labs/basics/errors';
import { ask, connection, type Answer, type ServerError } from './connection';

const UNREACHABLE =
  'The lab’s server is not answering. Once it is running again, try once more: your work is saved.';
const CUT_OFF = 'The connection to the lab’s server was cut. Try once more.';

/** The server answered, and said no. */
export class Refusal extends InputError {
  readonly removed: boolean;

  constructor({ code, message, removed = false }: ServerError) {
    super(code, message);
    this.removed = removed;
  }
}

export const isRefusal = (error: unknown, code: string): error is Refusal =>
  error instanceof Refusal && error.code === code;

const refusalListeners: ((refusal: Refusal) => void)[] = [];
/** The reads that wait for the server, by the page that asked and the route. Equal ones are sent as one. */
const waitingReads = new Map<string, Promise<Answer>>();
let stopped = false;

/** Some refusals show that the page is out of date, whichever request met them. */
export function onRefusal(listener: (refusal: Refusal) => void): void {
  refusalListeners.push(listener);
}

/** For a page that is about to go, because the browser's cookie is no longer its learner's. */
export function stopRequests(): void {
  stopped = true;
}

function requestOf(method: string, body?: unknown): RequestInit {
  const headers = body === undefined ? undefined : { 'Content-Type': 'application/json' };
  return { method, headers, body: JSON.stringify(body) };
}

function send(path: string, request: RequestInit): Promise<Answer | undefined> {
  return stopped ? new Promise(() => undefined) : ask(path, request);
}

function replyIn(answer: Answer): unknown {
  if ('reply' in answer) return answer.reply;
  const refusal = new Refusal(answer.error);
  for (const listener of refusalListeners) listener(refusal);
  throw refusal;
}

/** A student's allowance of requests comes back within seconds. */
const mustWait = (answer?: Answer) =>
  !answer || ('error' in answer && answer.error.code === 'too-many-requests');

async function readAgain(path: string, page: string): Promise<Answer> {
  for (;;) {
    await connection.beforeRetry();
    // The reply would be taken for that of the page which is now on show.
    if (location.pathname !== page) throw new Error('The page that asked has been left.');
    const answer = await send(path, requestOf('GET'));
    if (answer && !mustWait(answer)) return answer;
  }
}

function readOnceBack(path: string): Promise<Answer> {
  const key = `${location.pathname} ${path}`;
  const read =
    waitingReads.get(key) ?? readAgain(path, location.pathname).finally(() => waitingReads.delete(key));
  waitingReads.set(key, read);
  return read;
}

function whenAborted(signal?: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => signal?.addEventListener('abort', () => resolve(undefined)));
}

/**
 * Throws an error whose message can be shown to the learner. While the server is down, or asks for fewer requests, a
 * GET waits for it or for `signal`, so no page needs a way of its own to recover. Any other request fails, since it
 * might count twice.
 */
export async function api<Reply>(
  method: string,
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Reply> {
  let answer = await send(path, { ...requestOf(method, body), signal });
  if (mustWait(answer) && method === 'GET' && !signal?.aborted)
    answer = await Promise.race([readOnceBack(path), whenAborted(signal)]);
  if (!answer) throw new Error((await connection.isUp()) ? CUT_OFF : UNREACHABLE);
  return replyIn(answer) as Reply;
}

/** For a request that does no harm if it arrives twice. It is sent until the server answers. */
export async function postUntilAnswered<Reply>(path: string, body: unknown): Promise<Reply> {
  for (;;) {
    const answer = await send(path, requestOf('POST', body));
    if (answer) return replyIn(answer) as Reply;
    await connection.beforeRetry();
  }
}

/** Sends a request that outlives the page, which will not be there to hear the reply. */
export function sendWhileLeaving(method: string, path: string, body: unknown): void {
  void send(path, { ...requestOf(method, body), keepalive: true });
}

/** Sends a request that the server may first want the learner to agree to. It gets their answer, yes or no. */
export async function withConsent<Reply>(
  path: string,
  body: object,
  askConsent: (risk: string) => boolean,
): Promise<Reply> {
  try {
    return await api<Reply>('POST', path, body);
  } catch (error) {
    if (!isRefusal(error, 'needs-consent')) throw error;
    return api<Reply>('POST', path, { ...body, allowIommuPeers: askConsent(error.message) });
  }
}
