import { formatBytes } from '../../../labs/basics/units';
import { LIMITS } from '../../../labs/programs/definition/limits';
import { cleanSource, DEFAULT_FILE, programBodySchema } from '../../../labs/run/program-request';

/** Reads a file that the learner has chosen. Throws, with the reason, if it cannot be a program. */
export async function readSourceFile(chosen: File): Promise<{ file: string; text: string }> {
  if (chosen.size > LIMITS.sourceBytes)
    throw new Error(
      `${chosen.name} has ${formatBytes(chosen.size)}, and the limit for a program is ${formatBytes(LIMITS.sourceBytes)}.`,
    );
  const text = cleanSource(await chosen.text());
  if (text.includes('\0'))
    throw new Error(`${chosen.name} is not UTF-8 text. A program is the source of a .cu file.`);
  return { file: programBodySchema.shape.file.safeParse(chosen.name).data ?? DEFAULT_FILE, text };
}
