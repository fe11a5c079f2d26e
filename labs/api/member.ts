// Who a page's user is, and what the server tells them unasked. docs/http.md describes the routes.
import { MiB } from '../basics/units';

export type Role = 'solo' | 'student' | 'instructor';

export interface Me {
  role: Role;
  nickname?: string;
  /** Lets this student carry on from another device. */
  personalCode?: string;
  /** The plan that the class follows, without the instructor's notes. */
  today?: { title: string; lessons: string[] };
}

/** What the server tells a page unasked. */
export type News =
  | { type: 'course' | 'machines' | 'removed' | 'assignments' }
  | { type: 'work'; lesson: string }
  | { type: 'content-problems'; problems: string[] };

export const MAX_ROSTER_BYTES = 2 * MiB;

export interface RosterStudent {
  id: string;
  name: string;
  studentId?: string;
  email?: string;
  /** Their personal link, which signs in whoever opens it. */
  link: string;
}

/** What importing a roster did or, for a preview, would do. */
export interface RosterImport {
  /** It includes those who had been removed, and are back. */
  added: number;
  updated: number;
  unchanged: number;
  /** The headings of the columns that were read. A plain list has none. */
  columns: { name?: string; studentId?: string; email?: string };
  /** The file's first students, as they were read. */
  sample: Omit<RosterStudent, 'id' | 'link'>[];
  /** Those who are in the class and not in the file. They stay. */
  absent: { id: string; name: string }[];
  notes: string[];
  /** The whole class. */
  students: RosterStudent[];
}
