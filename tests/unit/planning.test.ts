import { describe, expect, it } from 'vitest';
import { infoOf } from '../../labs/definition/experiment-info';
import { findExperiment } from '../../labs/experiments';
import { chooseMachine } from '../../labs/run/choose-machine';
import { builtIn, simulate } from '../support/machines';

const known = (id) => ({ id, source: 'simulated', machine: builtIn(id) });
const wanted = (id, params, fixed = false) => ({ experiment: infoOf(findExperiment(id)), params, fixed });
const desktop = known('single-gpu-desktop');
const rig = known('teaching-rig');

describe('the choice of machine', () => {
  it('keeps to the selected machine, and replaces a GPU that it lacks', () => {
    const { target, params } = chooseMachine(wanted('host-copy', { gpu: 3, size: 4096 }), desktop, rig);
    expect([target.id, params]).toEqual(['single-gpu-desktop', { gpu: 0, size: 4096 }]);
  });

  it('falls back where a need is not met, and says why', () => {
    const { target, params, obstacle } = chooseMachine(wanted('peer-matrix', { gpus: [2, 3] }), desktop, rig);
    expect([target.id, params]).toEqual(['teaching-rig', { gpus: [2, 3] }]);
    expect(obstacle).toContain('2 GPUs');
  });

  it('leaves a fixed run its GPU, which a change may be about to add', () => {
    const { target, params } = chooseMachine(
      wanted('host-copy', { gpu: 6 }, true),
      rig,
      known('starter-box'),
    );
    expect([target.id, params]).toEqual(['starter-box', { gpu: 6 }]);
  });
});

it('checks an experiment’s needs when it simulates with no server', async () => {
  expect(await simulate('peer-matrix', desktop.machine)).toMatchObject({
    status: 'unsupported',
    reason: expect.stringContaining('2 GPUs'),
  });
});
