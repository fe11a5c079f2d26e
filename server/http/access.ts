// Who is asking, and whether they may. Without a class there is one learner, who may do anything.
import type { Context, Middleware } from 'koa';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { InputError } from '../../labs/basics/errors';
import { KiB } from '../../labs/basics/units';
import { INSTRUCTOR, type Roster } from '../class/roster';
import type { State } from './request';
import { SOLO } from './services';

/** For each student. A request counts once, and once more for each stretch of its body. */
const RATE_LIMIT = { points: 150, duration: 5 };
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

function whoAsks(context: Context, roster?: Roster): State {
  if (!roster) return { learner: SOLO, role: 'solo' };
  const holder = roster.holderOf(context.cookies.get(cookieName(roster)));
  if (!holder) throw new InputError('not-joined', 'Join the class first.');
  if (holder === INSTRUCTOR) return { learner: INSTRUCTOR, role: 'instructor' };
  return { learner: holder.id, role: 'student', student: holder };
}

export function identify(roster?: Roster): Middleware<State> {
  const limiter = new RateLimiterMemory(RATE_LIMIT);
  return async (context, next) => {
    if (context.path.startsWith('/api/') && context.path !== '/api/join') {
      Object.assign(context.state, whoAsks(context, roster));
      if (context.state.student) await chargeStudent(limiter, context.state.student.id, context);
    }
    await next();
  };
}

export const notForStudents: Middleware<State> = (context, next) => {
  if (context.state.role === 'student')
    throw new InputError('instructor-only', 'Only the instructor may do that.');
  return next();
};
