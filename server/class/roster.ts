// Who is in the class. There are no accounts: whoever holds a code is that member.
import { randomUUID } from 'node:crypto';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { InputError } from '../../labs/basics/errors';
import { INSTRUCTOR } from '../basics/learners';
import { cleanName, nameKey } from '../basics/names';
import type { ClassStore, Student } from '../store/class-store';
import { newCode, normaliseCode } from './codes';
import type { Change } from './roster-changes';

export const MAX_STUDENTS = 1000;
/** For one address. Right codes are not counted, so a whole class can join from behind one router. */
const WRONG_CODES = { points: 100, duration: 60 };

/** The code is that of a student whom the instructor has removed. */
export class RemovedError extends InputError {
  constructor(code: 'not-joined' | 'wrong-code') {
    super(
      code,
      'The instructor has removed you from this class. Your work is kept. If that is a mistake, tell your instructor.',
    );
  }
}

export class Roster {
  readonly codes: Record<'class' | 'link' | 'instructor', string>;
  private readonly byId = new Map<string, Student>();
  private readonly byCode = new Map<string, Student>();
  private readonly removedByCode: Map<string, Student>;
  /** Kept, since every newcomer's nickname is compared with all the others. */
  private readonly nameKeys = new Map<Student, string>();
  private readonly wrongCodes = new RateLimiterMemory(WRONG_CODES);

  constructor(private readonly store: ClassStore) {
    this.codes = store.setting('codes', {
      class: newCode('class'),
      link: newCode('link'),
      instructor: newCode('instructor'),
    });
    this.removedByCode = new Map(store.removedStudents().map((student) => [student.code, student]));
    for (const student of store.students()) this.admit(student);
  }

  /** In the order of enrolment. */
  get students(): Student[] {
    return [...this.byId.values()].sort((a, b) => a.number - b.number);
  }

  get removedStudents(): Student[] {
    return [...this.removedByCode.values()];
  }

  student(id: string): Student {
    const student = this.byId.get(id);
    if (!student) throw new InputError('not-found', 'There is no such student in the class.');
    return student;
  }

  holderOf(code = ''): Student | typeof INSTRUCTOR | undefined {
    return code === this.codes.instructor ? INSTRUCTOR : this.byCode.get(code);
  }

  wasRemoved(code = ''): boolean {
    return this.removedByCode.has(code);
  }

  /** Takes any code: the class's, its link's, or a member's own. Gives the code that the browser is to keep. */
  async join(typed: string, nickname: string | undefined, address: string, closed: boolean): Promise<string> {
    const code = normaliseCode(typed);
    if (this.holderOf(code)) return code;
    if (this.wasRemoved(code)) throw new RemovedError('wrong-code');
    if (code !== this.codes.link) await this.checkClassCode(code, address);
    if (closed)
      throw new InputError(
        'locked',
        'The instructor has closed the class to new students. If you are in it, use your personal link or code.',
      );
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

  remove(student: Student): void {
    this.store.remove(student.id);
    this.byId.delete(student.id);
    this.byCode.delete(student.code);
    this.nameKeys.delete(student);
    this.removedByCode.set(student.code, student);
  }

  /** The old code, and so every device that holds it, stops working. */
  replaceCode(student: Student): void {
    const code = newCode('personal');
    this.store.setCode(student.id, code);
    this.byCode.delete(student.code);
    student.code = code;
    this.byCode.set(code, student);
  }

  checkRoomFor(newcomers: number): void {
    const { size } = this.byId;
    if (size + newcomers <= MAX_STUDENTS) return;
    const message =
      size >= MAX_STUDENTS
        ? `The class is full, at ${MAX_STUDENTS} students.`
        : `That would make ${size + newcomers} students, and a class has ${MAX_STUDENTS} at most.`;
    throw new InputError('locked', message);
  }

  /** Makes all of a roster file's changes or, if the database fails, none. */
  apply(changes: Change[]): void {
    const needed = changes.filter(({ kind }) => kind !== 'unchanged');
    const saved = this.store.transaction(() => needed.map((change) => this.save(change)));
    // Requests that are under way hold the old objects, so those are changed in place.
    for (const student of saved) this.admit(Object.assign(this.byId.get(student.id) ?? student, student));
  }

  private save({ student, details }: Change): Student {
    if (!student)
      return this.store.add({ id: randomUUID(), code: newCode('personal'), listed: true, ...details });
    const changed = { ...student, ...details, listed: true };
    this.store.list(changed);
    return changed;
  }

  private admit(student: Student): void {
    this.byId.set(student.id, student);
    this.byCode.set(student.code, student);
    this.nameKeys.set(student, nameKey(student.nickname));
    this.removedByCode.delete(student.code);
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

  private checkNicknameIsFree(nickname: string): void {
    const wanted = nameKey(nickname);
    const isTheirs = (student: Student) =>
      [this.nameKeys.get(student), student.email?.toLowerCase(), student.studentId?.toLowerCase()].includes(
        wanted,
      );
    const holders = [...this.byId.values()].filter(isTheirs);
    if (holders.some(({ listed }) => listed))
      throw new InputError(
        'locked',
        'That name is on the class’s roster. If it is you, open the personal link that your instructor sent, or ask them for it. If not, choose another nickname.',
      );
    if (holders.length > 0)
      throw new InputError(
        'locked',
        'That nickname is taken. If it is you, enter your personal code in place of the class’s: your instructor can read it out.',
      );
  }

  private enrol(typed?: string): Student {
    if (!typed) throw new InputError('bad-request', 'Give a nickname too.');
    const nickname = cleanName(typed);
    if (!nickname)
      throw new InputError('bad-request', 'That nickname cannot be seen. Use a letter, a digit or a symbol.');
    this.checkRoomFor(1);
    this.checkNicknameIsFree(nickname);
    const student = this.store.add({
      id: randomUUID(),
      nickname,
      code: newCode('personal'),
      studentId: null,
      email: null,
      listed: false,
    });
    this.admit(student);
    return student;
  }
}
