/** The most tries at one question, or at one mystery. */
export const MAX_ATTEMPTS = 100;
