// npm run test:slurm. The node's GPU is the stand-in driver.
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { lanelab, serve } from '../support/lab';
import { standInEnv } from '../support/stand-in';
import { suiteNeeding } from '../support/tools';
import { NODE, startSlurm, until } from './cluster';

const SLURM = ['--launcher', 'slurm', '--partition', 'teaching'];
const DEADLINE = 4;

suiteNeeding(['slurm', 'addon', 'standIn'], 'runs through Slurm', () => {
  let slurm, lab, env;
  beforeAll(async () => {
    slurm = await startSlurm();
    env = { ...slurm.env, ...standInEnv };
    lab = await serve({ env, args: [...SLURM, '--parallel', '2', '--deadline', `${DEADLINE}`] });
    await until(async () => (await lab.send('GET', '/machines')).body.selected, 'local');
  });
  afterAll(async () => {
    await lab?.stop();
    await slurm?.stop();
  });
  const setPartition = (state) =>
    slurm.command('scontrol', 'update', 'PartitionName=teaching', `State=${state}`);

  it('measures on the node, and the result carries that machine', async () => {
    expect(await lab.run({ experiment: 'timing' })).toMatchObject({
      status: 'ok',
      source: 'measured',
      ranOn: { node: NODE, machine: { gpus: [{ card: { name: 'Stand-in GPU' } }] } },
    });
    await slurm.jobsAre([]);
  });

  it('compiles, simulates and runs a learner’s program on the node', async () => {
    const program =
      '#include <cstdio>\nint main(int, char** argv) { int* x; printf("%s %d", argv[1], cudaMalloc(&x, 4)); }';
    expect(await lab.run({ program, args: ['allocated'] })).toMatchObject({
      source: 'measured',
      ranOn: { node: NODE },
      program: { stdout: 'allocated 0', exitCode: 0 },
    });
    await slurm.jobsAre([]);
  });

  it('has as many jobs as --parallel allows, and does not count their wait against the deadline', async () => {
    setPartition('DOWN');
    const ids = await Promise.all(
      [1, 2, 3].map((duration) => lab.start({ experiment: 'timing', params: { duration } })),
    );
    await slurm.jobsAre(['PENDING', 'PENDING']);
    await setTimeout(6 * DEADLINE * 1000);
    expect((await lab.send('GET', `/runs/${ids[0]}`)).body.state).toBe('queued');
    setPartition('UP');
    for (const id of ids) expect((await lab.until(id, 'done')).result.status).toBe('ok');
  }, 120_000);

  it('ends the job of a run that is cancelled, whether it is waiting or running', async () => {
    setPartition('DOWN');
    const waiting = await lab.start({ experiment: 'timing' });
    await slurm.jobsAre(['PENDING']);
    expect((await lab.send('DELETE', `/runs/${waiting}`)).body.result.status).toBe('cancelled');
    await slurm.jobsAre([]);

    setPartition('UP');
    const running = await lab.start({ experiment: 'host-copy', params: { sweep: true } });
    await lab.until(running, 'sample');
    expect((await lab.send('DELETE', `/runs/${running}`)).body.result.status).toBe('cancelled');
    await slurm.jobsAre([]);
    expect(
      slurm.command('squeue', '--noheader', '--states=CANCELLED', '--format=%T').split('\n'),
    ).toHaveLength(2);
  });

  it('gives Slurm’s own reason for a job that it refuses', async () => {
    slurm.command('scontrol', 'update', 'PartitionName=teaching', 'AllocNodes=elsewhere');
    expect(await lab.run({ experiment: 'timing' })).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(/did not start the job.*srun: error/s),
    });
    slurm.command('scontrol', 'update', 'PartitionName=teaching', 'AllocNodes=ALL');

    const { json } = await lanelab(['run', 'timing', ...SLURM, '--gpus', '4', '--json'], env);
    expect(json).toMatchObject({
      status: 'unsupported',
      reason: expect.stringContaining('configuration is not available'),
    });
  });
});
