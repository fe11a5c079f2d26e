import { defineKernel } from '../runtime/kernel';
import { floats, item, reportWhere, store, update } from './numbers';

export const BODY_BYTES = 16;
export const TILE = 256;
export const BODIES_A_BLOCK = 4 * TILE;
export const OPERATIONS_A_PAIR = 20;

/** The pull of all bodies on one of them. */
export function pullOn(all: Float32Array, body: number): [number, number, number] {
  const [ownX = 0, ownY = 0, ownZ = 0] = all.subarray(4 * body);
  let x = 0;
  let y = 0;
  let z = 0;
  for (let other = 0; other < all.length; other += 4) {
    const dx = item(all, other) - ownX;
    const dy = item(all, other + 1) - ownY;
    const dz = item(all, other + 2) - ownZ;
    const squared = dx * dx + dy * dy + dz * dz + 0.01;
    const strength = item(all, other + 3) / (squared * Math.sqrt(squared));
    x += dx * strength;
    y += dy * strength;
    z += dz * strength;
  }
  return [x, y, z];
}

export function pullIsWrong(all: Float32Array, body: number, pulls: Float32Array, place: number): boolean {
  const error = pullOn(all, body).reduce(
    (sum, wanted, axis) => sum + Math.abs(wanted - item(pulls, 4 * place + axis)),
    0,
  );
  return !(error <= (1e-4 * all.length) / 4);
}

export const pullBodies = defineKernel({
  name: 'pullBodies',
  module: 'nbody',
  signature: { all: 'read', bodies: 'u32', first: 'u32', count: 'u32', parts: 'u32', pulls: 'update' },
  numeric: 'compute',
  cost: ({ bodies, count }) => ({
    arithmetic: { operations: OPERATIONS_A_PAIR * bodies * count, efficiency: 0.61 },
  }),
  reference({ all, first, count, pulls }) {
    const positions = floats(all);
    const pull = new Float32Array(4 * count);
    for (let body = 0; body < count; body++) pull.set(pullOn(positions, first + body), 4 * body);
    update(pulls, (sum, index) => sum + item(pull, index));
  },
});

export const moveBodies = defineKernel({
  name: 'moveBodies',
  module: 'nbody',
  signature: { moved: 'write', own: 'read', velocities: 'update', pulls: 'read', count: 'u32', time: 'f32' },
  numeric: 'compute',
  cost: () => ({ efficiency: 0.7 }),
  reference({ moved, own, velocities, pulls, time }) {
    const positions = floats(own);
    const pull = floats(pulls);
    update(velocities, (velocity, index) => velocity + item(pull, index) * time);
    store(
      moved,
      floats(velocities).map((velocity, index) => item(positions, index) + velocity * time),
    );
  },
});

export const PULLS_CHECKED = 32;

export const checkPulls = defineKernel({
  name: 'checkPulls',
  module: 'nbody',
  signature: { all: 'read', bodies: 'u32', first: 'u32', count: 'u32', pulls: 'read', report: 'update' },
  numeric: 'check',
  cost: ({ bodies }) => ({ microseconds: bodies / 50 }),
  reference({ all, first, count, pulls, report }) {
    const positions = floats(all);
    const found = floats(pulls);
    reportWhere(report, PULLS_CHECKED, (sample) => {
      const place = Math.floor((sample * (count - 1)) / (PULLS_CHECKED - 1));
      return pullIsWrong(positions, first + place, found, place);
    });
  },
});
