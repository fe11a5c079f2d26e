import { InputError } from '../../labs/basics/errors';

const UNREACHABLE =
  'The lab’s server is not answering. Once it is running again, try once more: your work is saved.';

/** Throws an error whose message can be shown to the learner. */
export async function api<Reply>(
  method: string,
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Reply> {
  const headers = body === undefined ? undefined : { 'Content-Type': 'application/json' };
  const request = { method, headers, body: JSON.stringify(body), signal };
  const response = await fetch(`/api${path}`, request).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const reply: unknown = await response.json();
  if (response.ok) return reply as Reply;
  const { code, message } = (reply as { error: { code: string; message: string } }).error;
  throw new InputError(code, message);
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
