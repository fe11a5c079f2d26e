// Wrong data in words, the same in findings, tables and the terminal.
import { formatNumber } from '../basics/units';
import type { WrongData } from './result';

export const LOOKS: Record<NonNullable<WrongData['looks']>, { short: string; meaning: string }> = {
  untouched: {
    short: 'never arrived',
    meaning: 'The destination still holds the poison: nothing was written.',
  },
  zeros: { short: 'zeros', meaning: 'They are zeros.' },
  nan: {
    short: 'NaN',
    meaning: 'Every bit is set, which is what an unanswered PCIe read gives. As floats they are NaN.',
  },
  stale: { short: 'stale', meaning: 'They are what the source held earlier.' },
  shifted: { short: 'shifted', meaning: 'They are the right words in the wrong places.' },
  'bit-flip': { short: 'flipped bit', meaning: 'One bit differs.' },
  other: { short: 'wrong data', meaning: '' },
};

export const hex = (word: number) => `0x${word.toString(16).padStart(8, '0')}`;

export function describeWrongData({
  wrongWords,
  words,
  firstWrong,
  looks = 'other',
  failed,
}: WrongData): string {
  const count = `${formatNumber(wrongWords)} of ${formatNumber(words)} words arrived wrong`;
  return failed ?? `${count}, the first at word ${formatNumber(firstWrong)}. ${LOOKS[looks].meaning}`.trim();
}
