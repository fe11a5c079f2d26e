import { MiB } from './units';

/** The most that the lab reads of any one file or paste. */
export const MAX_FILE_BYTES = 5 * MiB;
