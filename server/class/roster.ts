// Who is in the class. There are no accounts: whoever holds a code is that member.
import { randomInt, randomUUID } from 'node:crypto';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { InputError } from '../../labs/basics/errors';
import { range } from '../../labs/basics/lists';
import type { ClassStore, Student } from '../store/class-store';

export const INSTRUCTOR = 'instructor';
export const MAX_STUDENTS = 1000;
/** For one address. Right codes are not counted, so a whole class can join from behind one router. */
const WRONG_CODES = { points: 100, duration: 60 };
const LENGTHS = { class: 6, personal: 12, link: 16, instructor: 26 };
/** Without the characters that are mistaken for each other. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';

const newCode = (kind: keyof typeof LENGTHS) =>
  range(LENGTHS[kind])
    .map(() => ALPHABET[randomInt(ALPHABET.length)])
    .join('');
const asStored = (typed: string) =>
  typed
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\s\p{Pd}]/gu, '');
export const readable = (code: string) =>
  code.replace(code.length === LENGTHS.class ? /...(?!$)/g : /....(?!$)/g, '$&-');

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

  /** Gives the code that the browser is to keep. Only the short code can be guessed, so only it is limited. */
  async admit(
    typed: string,
    nickname: string | undefined,
    address: string,
    closed: boolean,
  ): Promise<string> {
    const code = asStored(typed);
    if (this.holderOf(code)) return code;
    if (code !== this.codes.link) {
      const tally = await this.wrongCodes.get(address);
      if (tally && tally.remainingPoints <= 0) {
        const wait = `Wait ${Math.ceil(tally.msBeforeNext / 1000)} s, or use the QR code or the class’s link, which always work.`;
        throw new InputError(
          'too-many-requests',
          `Too many wrong codes have come from your network. ${wait}`,
        );
      }
      if (code !== this.codes.class) {
        await this.wrongCodes.penalty(address);
        throw new InputError('wrong-code', 'That is not this class’s code, or anyone’s personal code.');
      }
    }
    if (closed) throw new InputError('locked', 'The instructor has closed the class to new students.');
    return this.enrol(nickname).code;
  }

  moveTo(student: Student, lesson: string): void {
    if (student.lesson === lesson) return;
    student.lesson = lesson;
    try {
      this.store.moveTo(student.id, lesson);
    } catch {
      // It is only for the dashboard, and a full disk must not stop anyone from reading.
    }
  }

  remove({ id, code }: Student): void {
    this.store.remove(id);
    this.byCode.delete(code);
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
    const student = { id: randomUUID(), nickname, code: newCode('personal'), lesson: null };
    this.store.add(student);
    this.byCode.set(student.code, student);
    return student;
  }
}
