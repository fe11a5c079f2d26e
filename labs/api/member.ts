// Who a page's user is, and what the server tells them unasked. docs/http.md describes the routes.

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
