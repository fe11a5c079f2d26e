// A class on the stand-in driver: its queue, its GPUs and its rehearsal.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { serveClass } from '../support/class';
import { lanelab } from '../support/lab';
import { standInEnv } from '../support/stand-in';
import { suiteNeeding } from '../support/tools';

const timing = (duration) => ({ experiment: 'timing', params: { duration } });

suiteNeeding(['addon', 'standIn'], 'a class’s GPUs', () => {
  let lab, students;
  const set = (settings) => lab.instructor.send('PATCH', '/class', settings);
  const local = async () => (await students[0].send('GET', '/machines')).body;
  beforeAll(async () => {
    lab = await serveClass({ env: { ...standInEnv, STAND_IN_GPUS: '2' } });
    students = await Promise.all(['A', 'B', 'C', 'D'].map(lab.student));
  });
  afterAll(() => lab.stop());

  it('gives each student one position, shows it, merges equal requests, and serves them in turn', async () => {
    const [a, b, c, d] = students;
    await set({ paused: true });
    const ids = [
      await a.start(timing(10)),
      await b.start(timing(20)),
      await c.start(timing(10)),
      await d.start(timing(10)),
    ];
    for (const duration of [30, 40])
      expect((await a.send('POST', '/runs', timing(duration))).status).toBe(429);
    expect((await b.send('GET', `/runs/${ids[1]}`)).body).toEqual({
      state: 'queued',
      position: 2,
      waitSeconds: 2,
      paused: true,
      sharedBy: 1,
    });
    expect((await a.run({ experiment: 'timing', machine: 'teaching-rig' })).status).toBe('ok');

    expect((await a.send('DELETE', `/runs/${ids[0]}`)).body.result.status).toBe('cancelled');
    const again = await a.start(timing(30));
    const { queue } = (await lab.instructor.send('GET', '/class')).body;
    expect(queue.map(({ learners }) => learners)).toEqual([['C', 'D'], ['B'], ['A']]);
    await lab.instructor.send('DELETE', `/class/runs/${queue[2].id}`);
    expect((await a.until(again, 'done')).result.status).toBe('cancelled');

    await set({ paused: false });
    const [second, third, fourth] = await Promise.all(
      [b, c, d].map(async (student, index) => (await student.until(ids[index + 1], 'done')).result),
    );
    expect(third).toEqual(fourth);
    expect([third.status, third.sharedBy, second.status, second.sharedBy]).toEqual([
      'ok',
      2,
      'ok',
      undefined,
    ]);
  });

  it('uses only the GPUs that the instructor chooses', async () => {
    const before = (await local()).machines[0].machine.gpus;
    expect((await set({ gpus: [9] })).body.error.message).toBe('The server has no GPU 9.');
    await set({ gpus: [1] });
    expect((await local()).machines[0].machine.gpus.map(({ address }) => address)).toEqual([
      before[1].address,
    ]);
    expect((await students[0].run(timing(10))).status).toBe('ok');
    await set({ gpus: null });
    expect((await local()).machines[0].machine.gpus).toHaveLength(before.length);
  });

  it('rehearses, says what will not show, and can switch to the recording', async () => {
    expect((await set({ recording: true })).body.error.message).toContain('lanelab rehearse');
    const args = [
      'rehearse',
      '--data',
      lab.data,
      '--lesson',
      'honest-timing',
      '--lesson',
      'trust-but-verify',
      '--json',
    ];
    const { json } = await lanelab(args, { ...standInEnv, STAND_IN_GPUS: '1' });
    expect(json.exercises[0]).toMatchObject({
      lesson: 'honest-timing',
      run: 'long',
      verdict: expect.stringMatching(/shows|differs/),
    });
    expect(json.exercises.at(-1)).toMatchObject({
      lesson: 'trust-but-verify',
      verdict: 'simulated',
      note: expect.stringContaining('needs 2 GPUs'),
    });

    await lanelab(args.toSpliced(3, 2), { ...standInEnv, STAND_IN_GPUS: '1' });
    await set({ recording: true });
    expect((await local()).selected).toBe('rehearsal');
    expect(await students[0].run(timing(2000))).toMatchObject({
      source: 'recorded',
      machineName: 'Stand-in GPU, at rehearsal',
    });
    await set({ recording: false });
    expect((await local()).selected).toBe('local');
  });
});
