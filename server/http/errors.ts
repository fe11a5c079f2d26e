import type { Middleware } from 'koa';
import { InputError, messageOf } from '../../labs/basics/errors';
import { RemovedError } from '../class/roster';
import { explainDatabaseError } from '../store/database-errors';

const STATUS: Record<string, number> = {
  'not-joined': 401,
  'wrong-code': 403,
  'instructor-only': 403,
  'foreign-host': 403,
  'foreign-origin': 403,
  'not-found': 404,
  'wrong-method': 405,
  locked: 409,
  'no-key': 409,
  'needs-consent': 409,
  'too-large': 413,
  'not-json': 415,
  'too-many-runs': 429,
  'too-many-requests': 429,
};

/** The one way out for errors. Only messages written for users reach them; the rest go to the log. */
export const reportErrors: Middleware = async (context, next) => {
  try {
    await next();
  } catch (error) {
    const { status = 500 } = error as { status?: number };
    const reply = (status: number, code: string, message: string) => {
      context.status = status;
      const removed = error instanceof RemovedError || undefined;
      context.body = { error: { code, message, removed } };
    };
    if (error instanceof InputError) return reply(STATUS[error.code] ?? 400, error.code, error.message);
    if (status < 500)
      return reply(status, 'bad-request', `The request cannot be served: ${messageOf(error)}.`);
    console.error(error);
    const trouble = explainDatabaseError(error);
    if (trouble) reply(500, 'not-saved', trouble);
    else reply(500, 'internal', 'The lab hit an error of its own. Its terminal has the details.');
  }
};
