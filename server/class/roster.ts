// Who is in the class. There are no accounts: whoever holds a code is that member.
import { randomUUID } from 'node:crypto';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { InputError } from '../../labs/basics/errors';
import { INSTRUCTOR } from '../basics/learners';
import type { ClassStore, Student } from '../store/class-store';
import { newCode, normaliseCode } from './codes';

export const MAX_STUDENTS = 1000;
/** For one address. Right codes are not counted, so a whole class can join from behind one router. */
const WRONG_CODES = { points: 100, duration: 60 };

export class Roster {
  readonly codes: Record<'class' | 'link' | 'instructor', string>;
  private readonly byCode: Map<string, Student>;
  private readonly wrongCodes = new RateLimiterMemory(WRONG_CODES);

  constructor(private readonly store: ClassStore) {
    this.codes = store.setting('codes', {
      class: newCode('class'),
      link: newCode('link'),
      instructor: newCode('instructor'),
    });
    this.byCode = new Map(store.students().map((student) => [student.code, student]));
  }

  get students(): Student[] {
    return [...this.byCode.values()];
  }

  student(id: string): Student {
    const student = this.students.find((candidate) => candidate.id === id);
    if (!student) throw new InputError('not-found', 'There is no such student in the class.');
    return student;
  }

  holderOf(code = ''): Student | typeof INSTRUCTOR | undefined {
    return code === this.codes.instructor ? INSTRUCTOR : this.byCode.get(code);
  }

  /** Takes any code: the class's, its link's, or a member's own. Gives the code that the browser is to keep. */
  async join(typed: string, nickname: string | undefined, address: string, closed: boolean): Promise<string> {
    const code = normaliseCode(typed);
    if (this.holderOf(code)) return code;
    if (code !== this.codes.link) await this.checkClassCode(code, address);
    if (closed) throw new InputError('locked', 'The instructor has closed the class to new students.');
    return this.enrol(nickname).code;
  }

  noteOpenLesson(student: Student, lesson: string): void {
    if (student.lesson === lesson) return;
    student.lesson = lesson;
    try {
      this.store.setLesson(student.id, lesson);
    } catch {
      // It is only for the dashboard, and a full disk must not stop anyone from reading.
    }
  }

  remove({ id, code }: Student): void {
    this.store.remove(id);
    this.byCode.delete(code);
  }

  /** Only the class's code is short enough to be guessed, so only it is refused after many wrong ones. */
  private async checkClassCode(code: string, address: string): Promise<void> {
    const allowance = await this.wrongCodes.get(address);
    if (allowance && allowance.remainingPoints <= 0) {
      const seconds = Math.ceil(allowance.msBeforeNext / 1000);
      const remedy = `Wait ${seconds} s, or use the QR code or the class’s link, which always work.`;
      throw new InputError(
        'too-many-requests',
        `Too many wrong codes have come from your network. ${remedy}`,
      );
    }
    if (code === this.codes.class) return;
    await this.wrongCodes.penalty(address);
    throw new InputError('wrong-code', 'That is not this class’s code, or anyone’s personal code.');
  }

  private enrol(nickname?: string): Student {
    if (!nickname) throw new InputError('bad-request', 'Give a nickname too.');
    if (this.byCode.size >= MAX_STUDENTS)
      throw new InputError('locked', `The class is full, at ${MAX_STUDENTS} students.`);
    if (this.students.some((other) => other.nickname.toLowerCase() === nickname.toLowerCase()))
      throw new InputError(
        'locked',
        'That nickname is taken. If it is you, enter your personal code in place of the class’s: your instructor can read it out.',
      );
    const code = newCode('personal');
    const student = this.store.add({ id: randomUUID(), nickname, code, studentId: null, email: null });
    this.byCode.set(student.code, student);
    return student;
  }
}
