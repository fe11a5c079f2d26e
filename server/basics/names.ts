// Students' names: what is kept of one, and when two are the same.

/** Unicode counts these as letters or symbols, but they are drawn as a gap. */
const BLANKS = /[\s\u115F\u1160\u3164\uFFA0\u2800\uFFFC\u{13441}\u{13442}\u{1D159}]/gu;
/** They are not drawn, but change what comes before them, as in Persian, Sinhala, Mongolian and emoji. */
const SHAPERS = /[\p{Join_Control}\p{Variation_Selector}\u180E]/gu;
const UNDRAWN = /(?![\p{Join_Control}\p{Variation_Selector}\u180E])[\p{DI}\p{Cc}\p{Cf}\p{Cs}]/gu;
/** Scotland's flag, for one, is a black flag and then undrawn tags. */
const TAGGED_FLAG = /(\u{1F3F4}[\u{E0061}-\u{E007A}]{5}\u{E007F})/u;
const MARKS_ON_NOTHING = /(?<=^| )[\p{M}\p{Join_Control}\u180E]+/gu;
const VISIBLE = /[\p{L}\p{N}\p{P}\p{S}]/u;

/** The name without what cannot be seen. It is empty if nothing can be. */
export function cleanName(typed: string): string {
  const pieces = typed.replace(BLANKS, ' ').split(TAGGED_FLAG);
  const drawn = pieces.map((piece) => (TAGGED_FLAG.test(piece) ? piece : piece.replace(UNDRAWN, '')));
  const name = drawn.join('').replace(MARKS_ON_NOTHING, '').replace(/ +/g, ' ').trim().normalize('NFC');
  return VISIBLE.test(name) ? name : '';
}

/** It is equal for names that differ only in case, width, spaces, apostrophes or what cannot be seen. */
export function nameKey(name: string): string {
  return cleanName(name)
    .replace(SHAPERS, '')
    .normalize('NFKC')
    .replaceAll(' ', '')
    .replaceAll('’', "'")
    .toLowerCase();
}
