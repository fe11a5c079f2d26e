// Who is asking, and whether they may. Without a class there is one learner, who may do anything.
import type { Context, Middleware } from 'koa';
import { InputError } from '../../labs/basics/errors';
import { INSTRUCTOR, SOLO } from '../basics/learners';
import { RemovedError, type Roster } from '../class/roster';
import type { State } from './request';

const KEEP_MS = 90 * 24 * 3600 * 1000;

/** Browsers share cookies between a host's ports, so each class names its own. */
const cookieName = ({ codes }: Roster) => `lanelab-${codes.link.slice(0, 4)}`;
const codeOf = (context: Context, roster: Roster) => context.cookies.get(cookieName(roster));

export function remember(context: Context, roster: Roster, code: string | null): void {
  context.cookies.set(cookieName(roster), code, { httpOnly: true, sameSite: 'lax', maxAge: KEEP_MS });
}

function whoAsks(context: Context, roster?: Roster): State {
  if (!roster) return { learner: SOLO, role: 'solo' };
  const code = codeOf(context, roster);
  if (roster.wasRemoved(code)) throw new RemovedError('not-joined');
  const holder = roster.holderOf(code);
  if (!holder) throw new InputError('not-joined', 'Join the class first.');
  if (holder === INSTRUCTOR) return { learner: INSTRUCTOR, role: 'instructor' };
  return { learner: holder.id, role: 'student', student: holder };
}

/** A removed student is nobody, but can still sign out of a computer that others use. */
function needsNoMember(context: Context, roster?: Roster): boolean {
  if (!context.path.startsWith('/api/') || context.path === '/api/join') return true;
  const signsOut = context.method === 'DELETE' && context.path === '/api/me';
  return signsOut && roster !== undefined && roster.wasRemoved(codeOf(context, roster));
}

export function identify(roster?: Roster): Middleware<State> {
  return async (context, next) => {
    if (!needsNoMember(context, roster)) Object.assign(context.state, whoAsks(context, roster));
    await next();
  };
}

export const notForStudents: Middleware<State> = (context, next) => {
  if (context.state.role === 'student')
    throw new InputError('instructor-only', 'Only the instructor may do that.');
  return next();
};
