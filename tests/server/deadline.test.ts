// What the end of a hardware run's time means, with a script in place of the driver's process.
import { expect, it } from 'vitest';
import { Child } from '../../server/executors/child-process';

/** The script replies for ever, and never ends. */
function endingOfChildThatRepeats(reply) {
  const script = `setInterval(() => console.log(${JSON.stringify(JSON.stringify(reply))}), 10)`;
  // As behind a batch system, the time runs from the first reply, however slowly the process starts.
  const child = new Child({ command: [process.execPath, '-e', script], batch: true });
  child.ask({ type: 'survey' }, { deadlineMs: 2000, onReply: () => undefined, ifTooLong: 'Lower the size.' });
  return child.ending;
}

it('calls a run that is still giving samples too long, and not hung', async () => {
  expect(await endingOfChildThatRepeats({ type: 'sample', value: 1 })).toEqual({
    status: 'unsupported',
    reason: 'The run was still measuring after 2 s, so the lab ended it. Lower the size.',
  });
});

it('calls a run hung if it gives no figure, whatever else it says', async () => {
  expect(await endingOfChildThatRepeats({ type: 'step', title: 'Set up' })).toMatchObject({ status: 'hung' });
});
