import { InputError } from '../../labs/basics/errors';

const UNREACHABLE =
  'The lab’s server is not answering. Once it is running again, try once more: your work is saved.';

function requestOf(method: string, body?: unknown): RequestInit {
  const headers = body === undefined ? undefined : { 'Content-Type': 'application/json' };
  return { method, headers, body: JSON.stringify(body) };
}

/** Throws an error whose message can be shown to the learner. */
export async function api<Reply>(
  method: string,
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Reply> {
  const unreachable = () => Promise.reject(new Error(UNREACHABLE));
  const response = await fetch(`/api${path}`, { ...requestOf(method, body), signal }).catch(unreachable);
  // A proxy in front of a server that is down answers with a page of its own.
  const reply: unknown = await response.json().catch(unreachable);
  if (response.ok) return reply as Reply;
  const { code, message } = (reply as { error: { code: string; message: string } }).error;
  throw new InputError(code, message);
}

/** Sends a request that outlives the page, which will not be there to hear the reply. */
export function sendWhileLeaving(method: string, path: string, body: unknown): void {
  fetch(`/api${path}`, { ...requestOf(method, body), keepalive: true }).catch(() => undefined);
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
    if (!(error instanceof InputError && error.code === 'needs-consent')) throw error;
    return api<Reply>('POST', path, { ...body, allowIommuPeers: askConsent(error.message) });
  }
}
