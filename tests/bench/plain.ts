// What needs no GPU: starting the lab, and the largest simulated run.

import { serve } from '../support/lab';
import { serverText } from '../support/machines';
import { timeRow } from './rows';

/** `cleanUp` is given what `action` gave, and is not timed. */
async function timedRow(name, repeats, action, cleanUp = () => undefined) {
  const samples = [];
  while (samples.length < repeats) {
    const start = performance.now();
    const value = await action();
    samples.push(performance.now() - start);
    await cleanUp(value);
  }
  return timeRow(name, samples);
}

async function startAndServeCourse() {
  const lab = await serve();
  await lab.send('GET', '/course');
  return lab;
}

export async function plainRows(lab, repeats) {
  console.error('Start-up…');
  const { id } = (await lab.send('POST', '/machines', { text: serverText(16) })).body;
  return [
    await timedRow('start-up', repeats, startAndServeCourse, (started) => started.stop()),
    await timedRow('simulated-run', repeats, () =>
      lab.run({ experiment: 'host-copy', machine: 'teaching-rig' }),
    ),
    await timedRow('peer-matrix-16', repeats, () => lab.run({ experiment: 'peer-matrix', machine: id })),
  ];
}
