// The codes that links carry after their #, where a lesson's address may have the id of a heading instead.

const CLASS_LINK_LENGTH = 16;
/** Where the class's, the personal and the instructor's links lead. */
const LINK_PATHS = ['/', '/teach'];
/** Ids are in lower case. The length is loose, so that a link which was cut short is still answered. */
const AS_PRINTED = /^(?=.*[A-Z])[A-Z\d]{10,}$/;
/** The codes' own alphabet, which lacks the characters that are mistaken for each other. */
const AS_TYPED = /^[2-9a-hjkmnp-z]{12,}$/i;

function codeInAddress(): string | undefined {
  const code = location.hash.slice(1).replaceAll('-', '');
  const isCode = AS_PRINTED.test(code) || (LINK_PATHS.includes(location.pathname) && AS_TYPED.test(code));
  return isCode ? code : undefined;
}

/** The code of the class's link, which is no secret and enrols whoever gives a nickname. */
export function classCodeInAddress(): string | undefined {
  const code = codeInAddress();
  return code?.length === CLASS_LINK_LENGTH ? code : undefined;
}

export function dropCodeFromAddress(): void {
  if (codeInAddress()) history.replaceState(history.state, '', location.pathname + location.search);
}

/** Takes a student's or the instructor's own code out of the address and the history, since others may see the screen. */
export function takeOwnCode(): string | undefined {
  if (classCodeInAddress()) return undefined;
  const code = codeInAddress();
  dropCodeFromAddress();
  return code;
}
