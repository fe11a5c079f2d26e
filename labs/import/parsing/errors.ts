// The reasons for refusing a text that several readers share.
import { InputError } from '../../basics/errors';

export const cutOff = (what: string) =>
  new InputError('cut-off', `${what} is cut off. Paste all of it, down to its last row.`);

export const contradiction = (what: string) =>
  new InputError(
    'contradiction',
    `The pasted outputs contradict each other: ${what}. Paste what one machine gave at one time.`,
  );
