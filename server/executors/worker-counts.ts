// How many threads a class's programs get. There are at least two of each, so that one learner never has them all.
import { availableParallelism, totalmem } from 'node:os';
import { clamp } from '../../labs/basics/lists';
import { GiB } from '../../labs/basics/units';

/** One core is left for the event loop. */
const cores = availableParallelism() - 1;
/** A container or a Slurm job may have less than the computer. */
const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** Each may take 2 GiB, and together they get half of the memory. */
export const PROGRAM_SIMULATORS = clamp(Math.min(cores, Math.floor(memory / (4 * GiB))), 2, 12);
/** Each holds half a gigabyte, once it has been needed. */
export const COMPILERS = clamp(Math.floor(PROGRAM_SIMULATORS / 2), 2, 4);
