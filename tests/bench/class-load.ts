// A full class on loopback: students work through lessons on simulated machines, and one floods the server.
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { range } from '../../labs/basics/lists';
import { quantile } from '../../labs/basics/statistics';
import { seededRandom } from '../../labs/simulator/random';
import { serveClass } from '../support/class';
import { processMegabytes } from './process-memory';
import { countRow } from './rows';

const STUDENTS = 300;
const JOINING_MS = 20_000;
const CLASS_MS = 90_000;
/** Between one student's steps. Real readers take several times as long. */
const THINKING_MS = [4000, 12_000];
const LESSONS = ['your-machine', 'pinned-memory', 'trust-but-verify', 'bus-bound'];

const row = (name, ...rest) => countRow(`class-${name}`, ...rest);

export async function classRows() {
  console.error(`A class of ${STUDENTS}, for ${CLASS_MS / 1000} s…`);
  const lab = await serveClass();
  const random = seededRandom(1);
  const replyTimes = [];
  const runTimes = [];
  const errors = [];
  const acknowledged = [];
  const classOver = AbortSignal.timeout(CLASS_MS);
  setMaxListeners(0, classOver);
  const pause = (least, most) =>
    setTimeout(least + random() * (most - least), undefined, { signal: classOver });

  async function send(client, ...request) {
    const start = performance.now();
    const { status, body } = await client.send(...request);
    replyTimes.push(performance.now() - start);
    if (status >= 400) throw new Error(`${request[1]}: ${body.error.message}`);
    return body;
  }

  async function doRun(client, lesson, { id, experiment, fallback, params, changes, adjust }) {
    // A third of them change the size, so that their run may have to be made afresh.
    const changesSize = adjust.includes('size') && random() < 1 / 3;
    const ownParams = changesSize ? { size: 2 ** 20 * Math.ceil(random() * 64) } : {};
    const start = performance.now();
    const started = await send(client, 'POST', '/runs', {
      experiment,
      machine: fallback,
      params: { ...params, ...ownParams },
      changes,
      exercise: { lesson, id },
    });
    const { result } = await client.until(started.id, 'done');
    runTimes.push(performance.now() - start);
    if (result.status === 'failed') throw new Error(result.reason);
    await send(client, 'GET', `/lessons/${lesson}`);
  }

  async function guess(client, lesson, { id, counts }) {
    const value = (counts ?? [0]).map(() => 1 + random());
    await send(client, 'POST', `/lessons/${lesson}/${id}/guess`, { value });
    acknowledged.push({ client, lesson, id, field: 'guesses' });
  }

  async function answer(client, lesson, { id, form }) {
    const response = form.type === 'choice' ? Math.floor(random() * form.choices.length) : '12';
    await send(client, 'POST', `/lessons/${lesson}/${id}/answer`, { response });
    acknowledged.push({ client, lesson, id, field: 'attempts' });
  }

  function doStep(client, lesson, step) {
    if (step.kind === 'run') return doRun(client, lesson, step);
    if (step.kind === 'predict') return guess(client, lesson, step);
    return answer(client, lesson, step);
  }

  async function study(number) {
    await pause(0, JOINING_MS);
    const client = await lab.student(`Student ${number}`);
    client
      .stream('/news', classOver)
      .next()
      .catch(() => undefined);
    for (const path of ['/course', '/me', '/machines']) await send(client, 'GET', path);
    for (const lesson of range(LESSONS.length).map((turn) => LESSONS[(number + turn) % LESSONS.length])) {
      const { blocks } = (await send(client, 'GET', `/lessons/${lesson}`)).lesson;
      for (const block of blocks.filter(({ id, kind, optional }) => id && kind !== 'heading' && !optional)) {
        await pause(...THINKING_MS);
        await doStep(client, lesson, block);
      }
    }
  }

  async function flood() {
    const client = await lab.student('Flooder');
    for (let size = 1; ; size++) {
      await Promise.all(
        range(4).map((index) =>
          client.send('POST', '/runs', {
            experiment: 'host-copy',
            machine: 'teaching-rig',
            params: { size: 4096 * (4 * size + index) },
          }),
        ),
      );
      await pause(20, 20);
    }
  }

  async function teach() {
    for (;;)
      await Promise.all([send(lab.instructor, 'GET', `/class?lesson=${LESSONS[0]}`), pause(2000, 2000)]);
  }

  /** The end of the class aborts every pause, which is no error. */
  function noteError(error) {
    if (error.name !== 'AbortError') errors.push(error.message);
  }

  async function countLostAnswers() {
    let lost = 0;
    for (const { client, lesson, id, field } of acknowledged) {
      const { work } = (await client.send('GET', `/lessons/${lesson}`)).body;
      if (!work[field][id]) lost++;
    }
    return lost;
  }

  try {
    const everyone = [flood(), teach(), ...range(STUDENTS).map(study)];
    await Promise.all(everyone.map((activity) => activity.catch(noteError)));
    const peak = processMegabytes(lab.pid, 'VmHWM');
    const lost = await countLostAnswers();
    for (const message of new Set(errors)) console.error(message);
    return [
      row('replies', '', replyTimes.length),
      row('errors', '', errors.length),
      row('answers', '', acknowledged.length),
      row('answers-lost', '', lost),
      row('reply-p95', 'ms', quantile(replyTimes, 0.95)),
      row('run-p95', 'ms', quantile(runTimes, 0.95)),
      row('peak-memory', 'MB', peak),
    ];
  } finally {
    await lab.stop();
  }
}
