// A paper is one student's variant of one lesson of an assignment. Its id stands wherever a lesson's may.

/** No lesson's own id can hold it. */
const SEPARATOR = '~';

export const paperId = (assignment: string, lesson: string) => `${assignment}${SEPARATOR}${lesson}`;

/** Undefined for an ordinary lesson. */
export function partsOfPaperId(id: string): { assignment: string; lesson: string } | undefined {
  const [assignment, lesson, ...more] = id.split(SEPARATOR);
  return assignment && lesson && more.length === 0 ? { assignment, lesson } : undefined;
}
