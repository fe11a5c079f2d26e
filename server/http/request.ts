import { bodyParser } from '@koa/bodyparser';
import type { Context, Middleware } from 'koa';
import type { z } from 'zod';
import type { Role } from '../../labs/api/member';
import { InputError } from '../../labs/basics/errors';
import { parseInput } from '../../labs/basics/schemas';
import { formatBytes, KiB } from '../../labs/basics/units';
import type { Student } from '../store/class-store';

/** Who is asking. Every stored row belongs to a learner. */
export interface State {
  learner: string;
  role: Role;
  student?: Student;
}

export const USUAL_BODY_BYTES = 16 * KiB;

export const bodyTooLarge = (limit: number) =>
  new InputError('too-large', `The request is over this route's limit of ${formatBytes(limit)}.`);

export function jsonBody(limit = USUAL_BODY_BYTES): Middleware {
  const parse = bodyParser({
    enableTypes: ['json'],
    jsonLimit: limit,
    onError(error) {
      if ((error as { status?: number }).status === 413) throw bodyTooLarge(limit);
      throw new InputError('bad-json', `The request is not valid JSON: ${error.message}`);
    },
  });
  return (context, next) => {
    if (!context.is('json'))
      throw new InputError('not-json', 'Send a JSON body, with "Content-Type: application/json".');
    return parse(context, next);
  };
}

/** For a route that also takes a request with no body. */
export function optionalJsonBody(): Middleware {
  const parse = jsonBody();
  return async (context, next) => {
    const hasBody = context.request.length && context.is('json');
    await (hasBody ? parse(context, next) : next());
  };
}

export function bodyOf<Schema extends z.ZodType>(context: Pick<Context, 'request'>, schema: Schema) {
  return parseInput(schema, context.request.body, 'bad-request');
}
