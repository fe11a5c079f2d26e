// The students who work through lessons on simulated machines, and their instructor.
import { range } from '../../../labs/basics/lists';

/** Between one student's steps. Real readers take several times as long. */
const THINKING_MS = [4000, 12_000];
const LESSONS = ['your-machine', 'pinned-memory', 'trust-but-verify', 'bus-bound'];

async function doRun(room, { client, runs }, lesson, { id, experiment, fallback, params, changes, adjust }) {
  // A third of them change the size, so that their run may have to be made afresh.
  const changesSize = adjust.includes('size') && room.random() < 1 / 3;
  const ownParams = changesSize ? { size: 2 ** 20 * Math.ceil(room.random() * 64) } : {};
  const start = performance.now();
  const started = await room.send(client, 'POST', '/runs', {
    experiment,
    machine: fallback,
    params: { ...params, ...ownParams },
    changes,
    exercise: { lesson, id },
  });
  const { result } = await client.until(started.id, 'done');
  room.runTimes.push(performance.now() - start);
  if (result.status === 'failed') throw new Error(result.reason);
  runs.push({ id: started.id, result });
  await room.send(client, 'GET', `/lessons/${lesson}`);
}

async function guess(room, { client, guesses }, lesson, { id, counts }) {
  const value = (counts ?? [0]).map(() => 1 + room.random());
  await room.send(client, 'POST', `/lessons/${lesson}/${id}/guess`, { value });
  guesses.push({ lesson, id });
}

async function answer(room, { client, answers }, lesson, { id, form }) {
  const response = form.type === 'choice' ? Math.floor(room.random() * form.choices.length) : '12';
  await room.send(client, 'POST', `/lessons/${lesson}/${id}/answer`, { response });
  answers.push({ lesson, id, wasMarked: true });
}

const STEPS = { run: doRun, predict: guess, question: answer };

export async function study(room, number) {
  const ledger = await room.enter(`Student ${number}`);
  // A quarter of them look at a paper first, which is compiled for each.
  if (number % 4 === 0) {
    const { lesson } = room.exercises[(number / 4) % room.exercises.length];
    await room.send(ledger.client, 'GET', `/lessons/${lesson}`);
  }
  for (const lesson of range(LESSONS.length).map((turn) => LESSONS[(number + turn) % LESSONS.length])) {
    const { blocks } = (await room.send(ledger.client, 'GET', `/lessons/${lesson}`)).lesson;
    for (const block of blocks.filter(({ kind, optional }) => kind in STEPS && !optional)) {
      await room.pause(...THINKING_MS);
      await STEPS[block.kind](room, ledger, lesson, block);
    }
  }
}

export async function teach(room) {
  for (;;)
    await Promise.all([
      room.send(room.lab.instructor, 'GET', `/class?lesson=${LESSONS[0]}`),
      room.pause(2000),
    ]);
}
