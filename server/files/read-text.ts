import { readFileSync, statSync } from 'node:fs';
import { InputError, messageOf } from '../../labs/basics/errors';
import { MAX_FILE_BYTES } from '../../labs/basics/limits';
import { formatBytes } from '../../labs/basics/units';

/** One or more things wrong with files that a person wrote, each as "file:line: cause". */
export class ContentError extends InputError {
  constructor(readonly problems: string[]) {
    super('bad-content', problems.join('\n'));
  }
}

export function readText(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_FILE_BYTES)
      throw new Error(`it is over the limit of ${formatBytes(MAX_FILE_BYTES)}`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new ContentError([`${path}: cannot be read: ${messageOf(error)}`]);
  }
}
