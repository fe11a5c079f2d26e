// A full class on loopback: students work through lessons on simulated machines, and one floods the server.
import { setMaxListeners } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { range } from '../../labs/basics/lists';
import { quantile } from '../../labs/basics/statistics';
import { seededRandom } from '../../labs/simulator/random';
import { serveClass } from '../support/class';
import { countRow } from './rows';

const STUDENTS = 300;
const JOINING_MS = 20_000;
const CLASS_MS = 90_000;
/** Between one student's actions. Real readers take several times as long. */
const THINKING_MS = [4000, 12_000];
const LESSONS = ['your-machine', 'pinned-memory', 'trust-but-verify', 'bus-bound'];

const row = (name, ...rest) => countRow(`class-${name}`, ...rest);

export async function classRows() {
  console.error(`A class of ${STUDENTS}, for ${CLASS_MS / 1000} s…`);
  const lab = await serveClass();
  const random = seededRandom(1);
  const replies = [];
  const waits = [];
  const errors = [];
  const acknowledged = [];
  const over = AbortSignal.timeout(CLASS_MS);
  setMaxListeners(0, over);
  const pause = (least, most) => setTimeout(least + random() * (most - least), undefined, { signal: over });

  async function ask(who, ...request) {
    const start = performance.now();
    const { status, body } = await who.send(...request);
    replies.push(performance.now() - start);
    if (status >= 400) throw new Error(`${request[1]}: ${body.error.message}`);
    return body;
  }

  async function act(who, lesson, { id, kind, form, counts, experiment, fallback, params, changes, adjust }) {
    if (kind === 'run') {
      // A third of them change the size, so that their run may have to be made afresh.
      const own =
        adjust.includes('size') && random() < 1 / 3 ? { size: 2 ** 20 * Math.ceil(random() * 64) } : {};
      const start = performance.now();
      const started = await ask(who, 'POST', '/runs', {
        experiment,
        machine: fallback,
        params: { ...params, ...own },
        changes,
        exercise: { lesson, id },
      });
      const { result } = await who.until(started.id, 'done');
      waits.push(performance.now() - start);
      if (result.status === 'failed') throw new Error(result.reason);
      return ask(who, 'GET', `/lessons/${lesson}`);
    }
    if (kind === 'predict')
      await ask(who, 'POST', `/lessons/${lesson}/${id}/guess`, {
        value: (counts ?? [0]).map(() => 1 + random()),
      });
    else
      await ask(who, 'POST', `/lessons/${lesson}/${id}/answer`, {
        response: form.type === 'choice' ? Math.floor(random() * form.choices.length) : '12',
      });
    acknowledged.push({ who, lesson, id, part: kind === 'predict' ? 'guesses' : 'attempts' });
  }

  async function study(number) {
    await pause(0, JOINING_MS);
    const who = await lab.student(`Student ${number}`);
    who
      .stream('/news', over)
      .next()
      .catch(() => undefined);
    for (const path of ['/course', '/me', '/machines']) await ask(who, 'GET', path);
    for (const lesson of range(LESSONS.length).map((turn) => LESSONS[(number + turn) % LESSONS.length])) {
      const { blocks } = (await ask(who, 'GET', `/lessons/${lesson}`)).lesson;
      for (const block of blocks.filter(({ id, kind, optional }) => id && kind !== 'heading' && !optional)) {
        await pause(...THINKING_MS);
        await act(who, lesson, block);
      }
    }
  }

  async function flood() {
    const who = await lab.student('Flooder');
    for (let size = 1; ; size++) {
      await Promise.all(
        range(4).map((step) =>
          who.send('POST', '/runs', {
            experiment: 'host-copy',
            machine: 'teaching-rig',
            params: { size: 4096 * (4 * size + step) },
          }),
        ),
      );
      await pause(20, 20);
    }
  }

  async function teach() {
    for (;;)
      await Promise.all([ask(lab.instructor, 'GET', `/class?lesson=${LESSONS[0]}`), pause(2000, 2000)]);
  }

  try {
    await Promise.all(
      [flood(), teach(), ...range(STUDENTS).map(study)].map((work) =>
        work.catch((error) => error.name === 'AbortError' || errors.push(error.message)),
      ),
    );
    const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${lab.pid}/status`, 'utf8'))[1]) * 1024e-6;
    let lost = 0;
    for (const { who, lesson, id, part } of acknowledged)
      lost += Number(!(await who.send('GET', `/lessons/${lesson}`)).body.work[part][id]);
    for (const message of new Set(errors)) console.error(message);
    return [
      row('replies', '', replies.length),
      row('errors', '', errors.length),
      row('answers', '', acknowledged.length),
      row('answers-lost', '', lost),
      row('reply-p95', 'ms', quantile(replies, 0.95)),
      row('run-p95', 'ms', quantile(waits, 0.95)),
      row('peak-memory', 'MB', peak),
    ];
  } finally {
    await lab.stop();
  }
}
