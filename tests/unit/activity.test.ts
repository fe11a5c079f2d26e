import { beforeEach, expect, it } from 'vitest';
import { Activity } from '../../server/class/activity';

const students = [{ id: 'ada' }, { id: 'lin' }];
let minutes, online, stored, active, activity;

const isWaiting = (id) => stored.some((run) => run.learner === id && !run.forClass && active.has(run.id));

beforeEach(async () => {
  minutes = 0;
  online = true;
  stored = [];
  active = new Set();
  const positionAt = (step) => ({ lesson: { id: 'room' }, next: { id: step } });
  const dependencies = {
    openPages: { isOnline: () => online },
    runs: { isActive: (id) => active.has(id), isWaiting },
    store: { lastRunRow: () => 0, runsAfter: (row) => stored.slice(row) },
    positions: { of: async () => [positionAt('copy'), positionAt('guess')] },
  };
  activity = new Activity(dependencies, () => minutes * 60_000);
  await activity.look(students);
});

/** Gives each student's idle minutes after that long. */
async function after(passing) {
  await activity.look(students);
  minutes += passing;
  await activity.look(students);
  return students.map(({ id }) => activity.idleMinutes(id));
}

function startRun(learner, forClass) {
  const id = `run-${stored.length}`;
  stored.push({ row: stored.length + 1, id, learner, lesson: 'room', step: 'copy', forClass });
  active.add(id);
}

it('takes a run of one’s own for work, and the wait for it for no idleness', async () => {
  expect(await after(4)).toEqual([4, 4]);
  startRun('ada', false);
  expect(await after(10)).toEqual([0, 14]);
  active.clear();
  expect(await after(2)).toEqual([2, 16]);
});

it('stops the clock only of those who wait for the class’s run, and sets nobody’s back', async () => {
  await after(4);
  for (const { id } of students) startRun(id, true);
  expect(await after(10)).toEqual([4, 14]);
  active.clear();
  expect(await after(1)).toEqual([5, 15]);
});

it('goes on through a reconnection, and starts afresh after an absence', async () => {
  await after(6);
  online = false;
  await after(0.2);
  online = true;
  expect(await after(1)).toEqual([7, 7]);
  online = false;
  await after(20);
  online = true;
  expect(await after(1)).toEqual([1, 1]);
});
