// A full class on loopback, twice: as it should be, and then with one student flooding and a crash at the end.
// A tenth of the students submit programs, first all at the same moment, and the rest work through lessons.
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { range } from '../../labs/basics/lists';
import { median, quantile, sum } from '../../labs/basics/statistics';
import { serveClass } from '../support/class';
import { scratchFolder } from '../support/lab';
import { flood } from './class/flooder';
import { Programmer, setAssignment, submit } from './class/programmers';
import { Room } from './class/room';
import { study, teach } from './class/students';
import { cpuSeconds, processMegabytes } from './process-use';
import { countRow, timeRow } from './rows';

const JOINING_MS = 20_000;
/** A class lasts this long, or until every programmer has had a first verdict. */
const CLASS_MS = 90_000;
const LAST_CALL_MS = 2000;
const MARKING_AFTER_RESTART_MS = 300_000;

const row = (name, ...rest) => countRow(`class-${name}`, ...rest);

/** One student submits a right program to each exercise, with the server to themselves. */
async function submitAlone({ lab, exercises }, nickname) {
  const room = new Room(lab, exercises);
  const ledger = await room.enter(nickname);
  const before = cpuSeconds(lab.pid);
  const times = [];
  for (const exercise of exercises) times.push(await submit(room, ledger, exercise, true));
  room.ending.abort();
  return { times, cpuSecondsEach: (cpuSeconds(lab.pid).all - before.all) / times.length };
}

/** Resolves with the class still at work, and its programmers' last answers waiting. */
async function holdClass(room, students) {
  const programmerCount = Math.ceil(students / 10);
  const lastCall = new AbortController();
  setMaxListeners(0, lastCall.signal);
  const arrive = () => room.pause(0, JOINING_MS);
  const leastLength = room.pause(CLASS_MS);
  const everyoneHasJoined = room.pause(JOINING_MS);
  const verdictTimes = [];

  async function getFirstVerdict(number) {
    await arrive();
    const programmer = new Programmer(room, await room.enter(`Programmer ${number}`), number);
    await everyoneHasJoined;
    verdictTimes.push(await programmer.submitNext());
    void room.carryOn(programmer.keepSubmitting(lastCall.signal));
  }

  void room.carryOn(teach(room));
  for (const number of range(students - programmerCount))
    void room.carryOn(arrive().then(() => study(room, number)));
  await Promise.all([
    leastLength,
    ...range(programmerCount).map((number) => room.carryOn(getFirstVerdict(number))),
  ]);
  lastCall.abort();
  await setTimeout(LAST_CALL_MS);
  return verdictTimes;
}

/** Holds a class on a fresh server, and ends it with `kill -9`. */
async function measureClass(env, students, flooding?) {
  const lab = await serveClass({ env, stderr: 'inherit' });
  const room = new Room(lab);
  try {
    room.exercises = await setAssignment(lab);
    // The first loads the compiler, and compiles the solutions.
    await submitAlone(room, 'Early');
    const alone = await submitAlone(room, 'Alone');

    const startedAt = performance.now();
    const before = cpuSeconds(lab.pid);
    if (flooding) void room.carryOn(flood(room, flooding));
    const verdictTimes = await holdClass(room, students);
    const seconds = (performance.now() - startedAt) / 1000;
    const after = cpuSeconds(lab.pid);
    const cores = { all: (after.all - before.all) / seconds, loop: (after.loop - before.loop) / seconds };
    const peak = processMegabytes(lab.pid, 'VmHWM');
    return { lab, room, alone, verdictTimes, seconds, cores, peak, killedAt: performance.now() };
  } finally {
    room.ending.abort();
    await lab.stop('SIGKILL');
    for (const message of new Set(room.errors)) console.error(message);
  }
}

/** Restarts the server that was killed, and looks for everything that it had acknowledged. */
async function lossRows(env, { lab, room: { ledgers }, killedAt }) {
  console.error('Restarting after kill -9…');
  const restarted = await serveClass({ env, data: lab.data, port: new URL(lab.url).port });
  try {
    const lost = [];
    for (const ledger of ledgers) lost.push(await ledger.countLost());
    const deadline = performance.now() + MARKING_AFTER_RESTART_MS;
    const neverMarked = await Promise.all(
      ledgers.map((ledger) => ledger.countNeverMarked(killedAt, deadline)),
    );

    const total = (countOf) => sum(ledgers.map(countOf));
    const lostOf = (kind) => sum(lost.map((counts) => counts[kind]));
    const answered = ({ guesses, answers }) =>
      guesses.length + answers.filter(({ wasMarked }) => wasMarked).length;
    return [
      row('answers', '', total(answered)),
      row('answers-lost', '', lostOf('answers')),
      row(
        'drafts',
        '',
        total(({ drafts }) => drafts.size),
      ),
      row('drafts-lost', '', lostOf('drafts')),
      row(
        'runs',
        '',
        total(({ runs }) => runs.length),
      ),
      row('runs-lost', '', lostOf('runs')),
      row(
        'unmarked',
        '',
        total((ledger) => ledger.unmarkedAt(killedAt).length),
      ),
      row('unmarked-lost', '', sum(neverMarked)),
    ];
  } finally {
    await restarted.stop();
  }
}

function waitRows({ room, verdictTimes, seconds, cores }, suffix) {
  return [
    row(`length${suffix}`, 's', seconds),
    row(`reply-p95${suffix}`, 'ms', quantile(room.replyTimes, 0.95)),
    row(`run-p95${suffix}`, 'ms', quantile(room.runTimes, 0.95)),
    row(`run-longest${suffix}`, 'ms', Math.max(...room.runTimes)),
    row(`verdict-median${suffix}`, 'ms', median(verdictTimes)),
    row(`verdict-p95${suffix}`, 'ms', quantile(verdictTimes, 0.95)),
    row(`cores-busy${suffix}`, '', cores.all),
    row(`event-loop-busy${suffix}`, '%', 100 * cores.loop),
  ];
}

export async function classRows(students) {
  // Nothing that an earlier bench compiled is to help this one.
  const env = { LANELAB_CACHE_DIR: scratchFolder() };
  console.error(`A class of ${students}, for ${CLASS_MS / 1000} s or more…`);
  const calm = await measureClass(env, students);
  console.error('The same, with one student flooding…');
  const flooding = { sent: 0, refused: 0 };
  const flooded = await measureClass(env, students, flooding);

  return [
    row('replies', '', flooded.room.replyTimes.length),
    row('errors', '', calm.room.errors.length + flooded.room.errors.length),
    row('flooder-requests', '', flooding.sent),
    row('flooder-refused', '', flooding.refused),
    timeRow('class-verdict-alone', calm.alone.times),
    row('verdict-cpu', 's', calm.alone.cpuSecondsEach),
    ...waitRows(flooded, ''),
    ...waitRows(calm, '-no-flooder'),
    row('peak-memory', 'MB', flooded.peak),
    ...(await lossRows(env, flooded)),
  ];
}
