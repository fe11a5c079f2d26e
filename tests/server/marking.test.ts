// Marking that takes a while. A build question is marked by a simulated run, so pausing that queue holds it up.
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { InputError } from '../../labs/basics/errors';
import { INSTRUCTOR } from '../../server/basics/learners';
import { startServer } from '../../server/http/listen';
import { MAX_ATTEMPTS } from '../../server/learning/limits';
import { MAX_BACKLOG } from '../../server/learning/turns';
import { folderOf, lessonText } from '../support/content';
import { client, scratchFolder } from '../support/lab';
import { builtIn } from '../support/machines';

const buildQuestion = (id, least) =>
  `::::build{id=${id} machine=starter-box least=${least} budget=100000 model=1MiB}\nBuild.\n\n:::explain\nSo.\n:::\n::::\n`;
const CHOICE = ':::choice{id=quick}\nWhy?\n\n- [x] A\n\n  Yes.\n- [ ] B\n\n  No.\n:::\n';
const LESSON = lessonText([buildQuestion('easy', 0.001), buildQuestion('hard', 100_000), CHOICE].join('\n'));
const MACHINE = JSON.stringify(builtIn('starter-box'));

let options, server, instructor, simulatorQueue;

async function join(joining) {
  const member = client(server.url);
  await member.send('POST', '/join', joining);
  return member;
}

async function start() {
  server = await startServer(options);
  instructor = await join({ code: server.services.classroom.roster.codes.instructor });
  simulatorQueue = server.services.runs.simulators;
}

const answer = (id, response = 'latest', member = instructor) =>
  member.send('POST', `/lessons/mine/${id}/answer`, { response });
const saveDraft = (id, text) => instructor.send('PUT', `/lessons/mine/${id}/draft`, { text });
const storedWork = async () => (await instructor.send('GET', '/lessons/mine')).body.work;
const verdictsOf = (work, id) => work.attempts[id]?.map(({ verdict }) => verdict);
const backlogs = () => [...server.services.marker.turns.backlogs.values()];

/** Sends each request once the one before it has reached the server. The first waits in the paused queue. */
async function sendWhilePaused(...requests) {
  simulatorQueue.paused = true;
  const replies = [];
  for (const send of requests) {
    replies.push(send());
    await expect.poll(backlogs, { timeout: 20_000 }).toMatchObject([{ length: replies.length }]);
  }
  await expect.poll(() => simulatorQueue.waiting.length, { timeout: 20_000 }).toBe(1);
  return replies;
}

function resume(replies) {
  simulatorQueue.paused = false;
  return Promise.all(replies);
}

describe('marking', () => {
  beforeEach(async () => {
    const content = folderOf({ 'lessons/mine.md': LESSON });
    options = { port: 0, host: '127.0.0.1', class: true, data: scratchFolder(), content };
    await start();
    await saveDraft('easy', MACHINE);
    await saveDraft('hard', MACHINE);
  });
  afterEach(async () => {
    const left = backlogs();
    await server.close();
    expect(left).toEqual([]);
  });

  it('lets only the first of two answers close a question, and lists no run for it', async () => {
    const replies = await sendWhilePaused(
      () => answer('easy'),
      () => answer('easy'),
      () => instructor.send('POST', '/lessons/mine/easy/reveal'),
    );
    expect((await resume(replies)).map(({ status }) => status)).toEqual([200, 409, 409]);
    expect(verdictsOf(await storedWork(), 'easy')).toEqual(['right']);
    expect((await instructor.send('GET', '/runs')).body.runs).toEqual([]);
  });

  it('lets only the first of two answers take the last try', async () => {
    for (let tries = 1; tries < MAX_ATTEMPTS; tries++)
      server.services.stores.work.addAttempt([INSTRUCTOR, 'mine', 'hard'], { verdict: 'wrong', reply: '' });
    const replies = await sendWhilePaused(
      () => answer('hard'),
      () => answer('hard'),
    );
    const [first, second] = await resume(replies);
    expect(first.body.attempts.hard).toHaveLength(MAX_ATTEMPTS);
    expect(second.body.error.message).toContain('tries at most');
  });

  it('restarts after the answers before it, and before those after it', async () => {
    const replies = await sendWhilePaused(
      () => answer('easy'),
      () => instructor.send('DELETE', '/lessons/mine/work'),
      () => answer('quick', 0),
    );
    const [marked] = await resume(replies);
    expect(verdictsOf(marked.body, 'easy')).toEqual(['right']);
    expect(Object.keys((await storedWork()).attempts)).toEqual(['quick']);
  });

  it('marks the draft that an answer was sent for, and goes on after an answer that it refuses', async () => {
    const replies = await sendWhilePaused(
      () => answer('hard'),
      () => answer('easy'),
      () => answer('quick', 7),
      () => answer('quick', 0),
    );
    // A draft must not wait for the marking, or closing the page meanwhile would lose it.
    expect((await saveDraft('easy', 'Not a machine.')).status).toBe(200);
    const answered = await resume(replies);
    expect(answered.map(({ status }) => status)).toEqual([200, 200, 400, 200]);
    expect(answered[1].body.drafts.easy).toBe('Not a machine.');
    const work = await storedWork();
    expect(['hard', 'easy', 'quick'].map((id) => verdictsOf(work, id))).toEqual([
      ['wrong'],
      ['right'],
      ['right'],
    ]);
    expect(work.drafts.easy).toBe('Not a machine.');
  });

  it('keeps no other learner waiting, nor another lesson', async () => {
    const student = await join({ code: server.services.classroom.roster.codes.class, nickname: 'Quick' });
    const replies = await sendWhilePaused(() => answer('easy'));
    expect(verdictsOf((await answer('quick', 0, student)).body, 'quick')).toEqual(['right']);
    expect((await instructor.send('POST', '/lessons/your-machine/why/answer', { response: 0 })).status).toBe(
      200,
    );
    expect((await storedWork()).attempts).toEqual({});
    await resume(replies);
  });

  it('refuses more than may wait, and takes answers again afterwards', async () => {
    const quickAnswers = Array(MAX_BACKLOG - 1).fill(() => answer('quick', 1));
    const replies = await sendWhilePaused(() => answer('easy'), ...quickAnswers);
    expect(await answer('quick', 1)).toMatchObject({
      status: 429,
      body: { error: { code: 'too-many-requests' } },
    });
    await resume(replies);
    expect((await answer('quick', 1)).body.attempts.quick).toHaveLength(MAX_BACKLOG);
  });

  it('counts a draft that a busy server could not mark from when it was first sent', async () => {
    const terms = { title: 'Build', due: '2999-01-01T00:00:00Z', tries: 2, items: [{ lesson: 'mine' }] };
    const { id } = (await instructor.send('POST', '/class/assignments', terms)).body;
    const step = `/lessons/${id}~mine/easy`;
    await instructor.send('PUT', `${step}/draft`, { text: MACHINE });
    vi.spyOn(server.services.markingRuns, 'carryOut').mockRejectedValueOnce(
      new InputError('no-key', 'Busy.'),
    );
    expect((await instructor.send('POST', `${step}/answer`, { response: 'latest' })).status).toBe(409);

    await instructor.send('PATCH', `/class/assignments/${id}`, { due: new Date().toISOString() });
    const { standings } = (await instructor.send('POST', `${step}/answer`, { response: 'latest' })).body;
    expect(standings.easy).toMatchObject({ triesLeft: 1, mark: { points: 1, late: false } });
  });

  it('records no attempt when the server stops first', async () => {
    const replies = await sendWhilePaused(
      () => answer('hard'),
      () => answer('easy'),
    );
    // The server may close a connection before its refusal is sent.
    const ended = Promise.allSettled(replies);
    await server.close();
    expect((await ended).map(({ value }) => value?.status)).not.toContain(200);

    await start();
    expect((await storedWork()).attempts).toEqual({});
  });

  it('marks a program’s answer on runs that a page would ask it to make again', async () => {
    const act = (path, body) => instructor.send('POST', `/lessons/your-machine/${path}`, body);
    const run = (id, experiment, params) =>
      instructor.run({
        experiment,
        machine: 'teaching-rig',
        params,
        exercise: { lesson: 'your-machine', id },
      });
    await act('inside-guess/guess', { value: 1 });
    await act('link-guess/guess', { value: 1 });
    const inside = await run('inside', 'device-copy', { size: '1MiB' });
    const link = await run('link', 'host-copy', {});
    const response = `${inside.facts.copyRate.value / link.facts.pinnedUpload.value}`;

    expect((await act('gap/answer', { response, seen: {} })).body.error.code).toBe('no-key');
    expect((await act('gap/answer', { response })).body.attempts.gap).toMatchObject([{ verdict: 'right' }]);
    const { lessons } = (await instructor.send('GET', '/report')).body;
    expect(lessons[0].entries.at(-1).notes[0]).toMatch(/Size: 1.MiB/);
  });
});
