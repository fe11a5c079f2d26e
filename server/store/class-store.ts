import { at } from '../../labs/basics/lists';
import type { Database } from './database';

export interface Student {
  id: string;
  nickname: string;
  /** The secret by which a browser shows that it is this student. */
  code: string;
  /** The lesson that they last opened. */
  lesson: string | null;
  /** Their place in the order of enrolment, from 1. It picks their variants, and is never given to another. */
  number: number;
  /** From a roster: what the instructor's own records know them by. */
  studentId: string | null;
  email: string | null;
  /** They are from a roster, and did not only join by nickname. */
  listed: boolean;
}

/** A class's students, and its settings and secrets. A removed student's work stays, out of reach. */
export class ClassStore {
  constructor(private readonly database: Database) {}

  students(): Student[] {
    return this.studentsWhere(0);
  }

  removedStudents(): Student[] {
    return this.studentsWhere(1);
  }

  add(student: Omit<Student, 'number' | 'lesson'>): Student {
    const { id, nickname, code, studentId, email, listed } = student;
    const { number } = at(
      this.database.all<{ number: number }>('SELECT coalesce(max(number), 0) + 1 AS number FROM students'),
      0,
    );
    const sql =
      'INSERT INTO students (id, nickname, code, number, student_id, email, listed) VALUES (?, ?, ?, ?, ?, ?, ?)';
    this.database.run(sql, id, nickname, code, number, studentId, email, Number(listed));
    return { ...student, number, lesson: null };
  }

  /** Gives a student the details that a roster has, and brings them back if they were removed. */
  list({ id, nickname, studentId, email }: Student): void {
    const sql =
      'UPDATE students SET nickname = ?, student_id = ?, email = ?, listed = 1, removed = 0 WHERE id = ?';
    this.database.run(sql, nickname, studentId, email, id);
  }

  setCode(id: string, code: string): void {
    this.database.run('UPDATE students SET code = ? WHERE id = ?', code, id);
  }

  setLesson(id: string, lesson: string): void {
    this.database.run('UPDATE students SET lesson = ? WHERE id = ?', lesson, id);
  }

  remove(id: string): void {
    this.database.run('UPDATE students SET removed = 1 WHERE id = ?', id);
  }

  /** Stores `initial` the first time. */
  setting<Value>(name: string, initial: Value): Value {
    const [row] = this.database.all<{ value: string }>('SELECT value FROM settings WHERE name = ?', name);
    if (row) return JSON.parse(row.value) as Value;
    this.set(name, initial);
    return initial;
  }

  set(name: string, value: unknown): void {
    this.database.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', name, JSON.stringify(value));
  }

  transaction<T>(write: () => T): T {
    return this.database.transaction(write);
  }

  private studentsWhere(removed: 0 | 1): Student[] {
    const rows = this.database.all<Omit<Student, 'listed'> & { listed: number }>(
      `SELECT id, nickname, code, lesson, number, student_id AS studentId, email, listed FROM students
       WHERE removed = ? ORDER BY rowid`,
      removed,
    );
    return rows.map((row) => ({ ...row, listed: row.listed === 1 }));
  }
}
