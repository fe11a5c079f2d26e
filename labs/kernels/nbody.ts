import { defineKernel } from '../runtime/kernel';
import { floatAt, readFloats, reportWhere, updateFloats, writeFloats } from './floats';

export const BODY_BYTES = 16;
export const TILE = 256;
export const BODIES_PER_BLOCK = 4 * TILE;
export const OPERATIONS_PER_PAIR = 20;

/** The pull of all bodies on one of them. */
export function pullOn(all: Float32Array, body: number): [number, number, number] {
  const [ownX = 0, ownY = 0, ownZ = 0] = all.subarray(4 * body);
  let x = 0;
  let y = 0;
  let z = 0;
  for (let other = 0; other < all.length; other += 4) {
    const dx = floatAt(all, other) - ownX;
    const dy = floatAt(all, other + 1) - ownY;
    const dz = floatAt(all, other + 2) - ownZ;
    const squared = dx * dx + dy * dy + dz * dz + 0.01;
    const strength = floatAt(all, other + 3) / (squared * Math.sqrt(squared));
    x += dx * strength;
    y += dy * strength;
    z += dz * strength;
  }
  return [x, y, z];
}

export function pullIsWrong(all: Float32Array, body: number, pulls: Float32Array, index: number): boolean {
  const error = pullOn(all, body).reduce(
    (sum, wanted, axis) => sum + Math.abs(wanted - floatAt(pulls, 4 * index + axis)),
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
    arithmetic: { operations: OPERATIONS_PER_PAIR * bodies * count, efficiency: 0.61 },
  }),
  reference({ all, first, count, pulls }) {
    const positions = readFloats(all);
    const pull = new Float32Array(4 * count);
    for (let body = 0; body < count; body++) pull.set(pullOn(positions, first + body), 4 * body);
    updateFloats(pulls, (sum, index) => sum + floatAt(pull, index));
  },
});

export const moveBodies = defineKernel({
  name: 'moveBodies',
  module: 'nbody',
  signature: { moved: 'write', own: 'read', velocities: 'update', pulls: 'read', count: 'u32', time: 'f32' },
  numeric: 'compute',
  cost: () => ({ efficiency: 0.7 }),
  reference({ moved, own, velocities, pulls, time }) {
    const positions = readFloats(own);
    const pull = readFloats(pulls);
    updateFloats(velocities, (velocity, index) => velocity + floatAt(pull, index) * time);
    writeFloats(
      moved,
      readFloats(velocities).map((velocity, index) => floatAt(positions, index) + velocity * time),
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
    const positions = readFloats(all);
    const found = readFloats(pulls);
    reportWhere(report, PULLS_CHECKED, (sample) => {
      const index = Math.floor((sample * (count - 1)) / (PULLS_CHECKED - 1));
      return pullIsWrong(positions, first + index, found, index);
    });
  },
});
