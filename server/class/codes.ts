// The codes by which people join a class and are known to it.
import { randomInt } from 'node:crypto';
import { range } from '../../labs/basics/lists';

const LENGTHS = { class: 6, personal: 12, link: 16, instructor: 26 };
/** Without the characters that are mistaken for each other. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';

export function newCode(kind: keyof typeof LENGTHS): string {
  const characters = range(LENGTHS[kind]).map(() => ALPHABET[randomInt(ALPHABET.length)]);
  return characters.join('');
}

/** A code as it is stored, whatever case, spaces and dashes it was typed with. */
export function normaliseCode(typed: string): string {
  return typed
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\s\p{Pd}]/gu, '');
}

/** With hyphens, to be read out: the class's code in threes, and any other in fours. */
export function formatCode(code: string): string {
  const groupBeforeAnother = code.length === LENGTHS.class ? /.{3}(?!$)/g : /.{4}(?!$)/g;
  return code.replace(groupBeforeAnother, '$&-');
}
