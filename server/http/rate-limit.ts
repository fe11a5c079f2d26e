// How much one student may ask of the server.
import type { Context, Middleware } from 'koa';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { InputError } from '../../labs/basics/errors';
import { KiB } from '../../labs/basics/units';
import type { State } from './request';

/** For each student. A request counts once, and once more for each stretch of its body. */
const RATE_LIMIT = { points: 150, duration: 5 };
const BYTES_A_POINT = 8 * KiB;
/** These keep the server's one thread, or a simulator, busy. */
const COSTLY: [RegExp, number][] = [
  [/^(POST \/api\/(import|machines)|GET \/api\/(export|report))$/, 10],
  [/\/answer$/, 3],
];

function pointsFor({ method, path, request }: Context): number {
  const costly = COSTLY.find(([pattern]) => pattern.test(`${method} ${path}`));
  return (costly?.[1] ?? 1) + Math.floor((request.length || 0) / BYTES_A_POINT);
}

async function chargeStudent(limiter: RateLimiterMemory, student: string, context: Context): Promise<void> {
  if (context.get('Transfer-Encoding'))
    throw new InputError('bad-request', 'In a class, a request must give its Content-Length.');
  const points = pointsFor(context);
  if (points > RATE_LIMIT.points)
    throw new InputError('too-large', 'In a class, a student may send about 1 MiB at most.');
  await limiter.consume(student, points).catch(() => {
    throw new InputError(
      'too-many-requests',
      'That is more requests than one student may make. Wait a few seconds.',
    );
  });
}

export function limitStudents(): Middleware<State> {
  const limiter = new RateLimiterMemory(RATE_LIMIT);
  return async (context, next) => {
    if (context.state.student) await chargeStudent(limiter, context.state.student.id, context);
    await next();
  };
}
