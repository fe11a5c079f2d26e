// The time from request to result of every run in every lesson.
import { setTimeout } from 'node:timers/promises';
import { fitParams } from '../../labs/definition/gpu-params';
import { timeRow } from './rows';

/** Each run as the page would ask for it: on this computer, or on the lesson's own machine. */
async function lessonRuns(lab, local) {
  const { modules, experiments } = (await lab.send('GET', '/course')).body;
  const runs = [];
  for (const { id } of modules.flatMap(({ lessons }) => lessons)) {
    const { blocks } = (await lab.send('GET', `/lessons/${id}`)).body.lesson;
    for (const run of blocks.filter(({ kind, fixed }) => kind === 'run' && !(local && fixed))) {
      const { experiment, params, fallback, changes } = run;
      const { controls, browser } = experiments.find(({ id }) => id === experiment);
      if (browser) continue;
      const request = local
        ? { experiment, machine: 'local', params: fitParams(controls, params, local.gpus.length) }
        : { experiment, machine: fallback, params, changes };
      runs.push({ name: `${id}/${run.id}`, request });
    }
  }
  return runs;
}

async function time(lab, request) {
  // A learner reads between runs, so the last child has let go of the GPU by the next one.
  if (request.machine === 'local') await setTimeout(400);
  const start = performance.now();
  const { status, reason } = await lab.run(request);
  if (status === 'failed') throw new Error(`${request.experiment} failed: ${reason}`);
  return status === 'unsupported' ? null : performance.now() - start;
}

/** Measured on the machine `local` if that is given, and otherwise simulated. */
export async function lessonRows(lab, repeats, local) {
  const source = local ? 'measured' : 'simulated';
  const rows = [];
  console.error(`Lesson runs, ${source}…`);
  for (const { name, request } of await lessonRuns(lab, local)) {
    const samples = [];
    while (samples.length < repeats && !samples.includes(null)) samples.push(await time(lab, request));
    if (samples.includes(null)) continue;
    rows.push(timeRow(`${source} ${name}`, samples));
  }
  return rows;
}
