// Who is asking, and whether they may. Without a class there is one learner, who may do anything.
import type { Context, Middleware } from 'koa';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { InputError } from '../../labs/basics/errors';
import { KiB } from '../../labs/basics/units';
import { INSTRUCTOR, type Roster } from '../class/roster';
import type { State } from './request';
import { SOLO } from './services';

/** For each student. A request counts once, and once more for each stretch of its body. */
const PACE = { points: 150, duration: 5 };
const BYTES_A_POINT = 8 * KiB;
/** These keep the server's one thread, or a simulator, busy. */
const COSTLY: [RegExp, number][] = [
  [/^(POST \/api\/(import|machines)|GET \/api\/(export|report))$/, 10],
  [/\/answer$/, 3],
];
const KEEP_MS = 90 * 24 * 3600 * 1000;

/** Browsers share cookies between a host's ports, so each class names its own. */
const cookieName = ({ codes }: Roster) => `lanelab-${codes.link.slice(0, 4)}`;

export function remember(context: Context, roster: Roster, code: string | null): void {
  context.cookies.set(cookieName(roster), code, { httpOnly: true, sameSite: 'lax', maxAge: KEEP_MS });
}

export function identify(roster?: Roster): Middleware<State> {
  const pace = new RateLimiterMemory(PACE);
  return async (context, next) => {
    const { path, request } = context;
    if (!path.startsWith('/api/') || path === '/api/join') return void (await next());
    const holder = roster ? roster.holderOf(context.cookies.get(cookieName(roster))) : SOLO;
    if (!holder) throw new InputError('not-joined', 'Join the class first.');
    if (typeof holder === 'string')
      Object.assign(context.state, { learner: holder, role: holder === INSTRUCTOR ? 'instructor' : 'solo' });
    else {
      Object.assign(context.state, { learner: holder.id, role: 'student', student: holder });
      if (context.get('Transfer-Encoding'))
        throw new InputError('bad-request', 'In a class, a request must give its Content-Length.');
      const points =
        (COSTLY.find(([pattern]) => pattern.test(`${context.method} ${path}`))?.[1] ?? 1) +
        Math.floor((request.length || 0) / BYTES_A_POINT);
      if (points > PACE.points)
        throw new InputError('too-large', 'In a class, a student may send about 1 MiB at most.');
      await pace.consume(holder.id, points).catch(() => {
        throw new InputError(
          'too-many-requests',
          'That is more requests than one student may make. Wait a few seconds.',
        );
      });
    }
    await next();
  };
}

export const notForStudents: Middleware<State> = (context, next) => {
  if (context.state.role === 'student')
    throw new InputError('instructor-only', 'Only the instructor may do that.');
  return next();
};
