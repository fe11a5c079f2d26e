/** The heading of the reply to an attempt. */
export const VERDICTS = {
  right: '✓ Right',
  wrong: '✗ Not quite',
  shown: 'The answer',
  withheld: 'Answer saved',
};
