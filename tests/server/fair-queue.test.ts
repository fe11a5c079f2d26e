// Sharing workers by learner. The clock is the test's own, and a job ends when the test says so.
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { range } from '../../labs/basics/lists';
import { FairQueue } from '../../server/executors/fair-queue';
import { MAX_BACKLOG, MAX_BACKLOG_IN_ALL, Turns } from '../../server/learning/turns';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);

function workers(sharing = {}) {
  const queue = new FairQueue({ width: 2, mostEach: 1, turnSeconds: 10, longSeconds: 2, ...sharing });
  const started = [];
  const ended = [];
  const standings = new Map();

  /** A job's name is its learner's, then anything after a space. */
  async function job(name, seconds, claim = {}) {
    const task = (putBack) =>
      new Promise((resolve) => {
        started.push(name);
        setTimeout(resolve, seconds * 1000);
        putBack.addEventListener('abort', resolve);
      });
    const onWait = (standing) => standings.set(name, standing);
    await queue.take({ learners: () => [name.split(' ')[0]], kind: 'job', onWait, ...claim }, task);
    ended.push(name);
  }
  return { queue, job, started, ended, positionOf: (name) => standings.get(name)?.().position };
}

it('never gives one learner every worker', async () => {
  const { job, started } = workers({ width: 3, mostEach: 2 });
  for (const number of range(5)) void job(`flooder ${number}`, 1);
  void job('Ada', 1);
  expect(started).toEqual(['flooder 0', 'flooder 1', 'Ada']);
});

it('lets everyone past the backlog of a learner who has had a turn, and says so in their positions', async () => {
  const { job, started, positionOf } = workers({ width: 1, longSeconds: undefined });
  for (const number of range(3)) void job(`flooder ${number}`, 12);
  await pass(11);
  for (const name of ['Ada', 'Ben', 'Cy']) void job(name, 1);
  const order = ['Ada', 'Ben', 'Cy', 'flooder 1', 'flooder 2'];
  expect(order.map(positionOf)).toEqual([1, 2, 3, 4, 5]);
  await pass(30);
  expect(started).toEqual(['flooder 0', ...order]);
});

it('counts the time used, and not the jobs', async () => {
  const { job, started } = workers({ width: 1, longSeconds: undefined });
  void job('slow', 15);
  for (const number of range(20)) void job(`quick ${number}`, 0.1);
  await pass(20);
  void job('busy', 1);
  void job('slow again', 1);
  void job('quick again', 1);
  await pass(5);
  expect(started.slice(-2)).toEqual(['quick again', 'slow again']);
});

it('does not let a stream of short jobs keep its place for ever', async () => {
  const { job, started } = workers({ width: 1, longSeconds: undefined });
  for (const number of range(100)) void job(`flooder ${number}`, 1);
  void job('Ada', 1);
  await pass(13);
  expect(started).toContain('Ada');
});

it('forgets work, so that a learner who has used much is not passed over for ever', async () => {
  const { job, ended } = workers({ width: 1, longSeconds: undefined });
  void job('heavy', 30);
  void job('heavy again', 1);
  for (const number of range(300)) void job(`student${number}`, 1);
  await pass(150);
  expect(ended).toContain('heavy again');
});

it('puts a long job back when every worker has one and another job waits, and still finishes it', async () => {
  const { job, started, ended } = workers();
  void job('Ada', 30);
  void job('Ben', 30);
  await pass(5);
  expect(started).toEqual(['Ada', 'Ben']);

  void job('Cy', 0.1);
  await pass(0.2);
  expect(ended).toEqual(['Cy']);
  // The free worker is now kept for short jobs.
  void job('Di', 0.1);
  await pass(0.2);
  expect(started).toEqual(['Ada', 'Ben', 'Cy', 'Di']);
  await pass(60);
  expect(ended).toEqual(['Cy', 'Di', 'Ada', 'Ben']);
});

it('serves a short job soon among many long ones, and puts none back twice', async () => {
  const { job, started, ended } = workers();
  const long = range(5).map((number) => `long${number}`);
  for (const name of long) void job(name, 30);
  void job('Ada', 0.1);
  await pass(long.length * 2);
  expect(ended).toEqual(['Ada']);
  await pass(200);
  expect(ended.toSorted()).toEqual(['Ada', ...long]);
  for (const name of long) expect(started.filter((other) => other === name).length).toBeLessThanOrEqual(2);
});

it('finishes chains of jobs one after another, and not all at the end', async () => {
  const { job } = workers();
  const finished = [];
  async function chain(learner) {
    for (const link of range(4)) await job(`${learner} ${link}`, 1);
    finished.push(learner);
  }
  for (const number of range(30)) void chain(`student${number}`);
  // All the work takes two workers 60 s. In plain rotation no chain would end before 45 s.
  await pass(31);
  expect(finished.length).toBeGreaterThanOrEqual(13);
});

it('has a shared job wait as its learner who has used least, and a class’s go first', async () => {
  const { job, started } = workers({ width: 1, longSeconds: undefined });
  void job('flooder', 30);
  await pass(25);
  void job('flooder shared', 1, { learners: () => ['flooder', 'Ada'] });
  void job('Ben', 1);
  void job('instructor', 1, { first: true });
  await pass(10);
  expect(started).toEqual(['flooder', 'instructor', 'flooder shared', 'Ben']);
});

it('drops a job that is cancelled while it waits, and moves the rest up', async () => {
  const { queue, job, started, positionOf } = workers();
  const controller = new AbortController();
  queue.paused = true;
  const cancelled = job('Ada', 1, { signal: controller.signal });
  void job('Ben', 1);
  expect(positionOf('Ben')).toBe(2);
  controller.abort();
  await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' });
  expect(positionOf('Ben')).toBe(1);
  queue.paused = false;
  expect(started).toEqual(['Ben']);
});

it('bounds the answers that one learner has waiting, across lessons', async () => {
  const turns = new Turns();
  const never = () => new Promise(() => undefined);
  for (const number of range(MAX_BACKLOG_IN_ALL))
    void turns.take(`lesson ${Math.floor(number / MAX_BACKLOG)}`, never, 'Ada');
  await expect(turns.take('another lesson', never, 'Ada')).rejects.toMatchObject({
    code: 'too-many-requests',
  });
  expect(await turns.take('Ben’s lesson', async () => 'marked', 'Ben')).toBe('marked');
});
