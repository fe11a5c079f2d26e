import { defineKernel, type Words } from '../runtime/kernel';
import { floatAt, readFloats, reportWhere, updateFloats, writeFloats } from './floats';

const EFFICIENCY = 0.5;

/** One cell of A times a grid. */
export function stencil(
  own: Float32Array,
  above: Float32Array,
  below: Float32Array,
  width: number,
  cell: number,
): number {
  const column = cell % width;
  const up = cell < width ? floatAt(above, column) : floatAt(own, cell - width);
  const down = cell + width >= own.length ? floatAt(below, column) : floatAt(own, cell + width);
  const sides = (column > 0 ? floatAt(own, cell - 1) : 0) + (column + 1 < width ? floatAt(own, cell + 1) : 0);
  return 8 * floatAt(own, cell) - up - down - sides;
}

const sumOfParts = (parts: Words) => readFloats(parts).reduce((sum, part) => sum + part, 0);

function addDot(total: Words, a: Float32Array, b = a): void {
  updateFloats(total, (sum) => a.reduce((dot, value, cell) => dot + value * floatAt(b, cell), sum));
}

export const startSolver = defineKernel({
  name: 'startSolver',
  module: 'solver',
  signature: { x: 'write', r: 'write', p: 'write', b: 'read', cells: 'u32', rr: 'update' },
  numeric: 'compute',
  cost: () => ({ efficiency: EFFICIENCY }),
  reference({ x, r, p, b, rr }) {
    x.fill(0);
    for (const vector of [r, p]) vector.copyFrom(b);
    addDot(rr, readFloats(b));
  },
});

export const applyStencil = defineKernel({
  name: 'applyStencil',
  module: 'solver',
  signature: {
    ap: 'write',
    p: 'read',
    above: 'read',
    below: 'read',
    width: 'u32',
    cells: 'u32',
    pap: 'update',
  },
  numeric: 'compute',
  cost: () => ({ efficiency: EFFICIENCY }),
  reference({ ap, p, above, below, width, pap }) {
    const own = readFloats(p);
    const up = readFloats(above);
    const down = readFloats(below);
    const product = own.map((_, cell) => stencil(own, up, down, width, cell));
    writeFloats(ap, product);
    addDot(pap, own, product);
  },
});

export const takeStep = defineKernel({
  name: 'takeStep',
  module: 'solver',
  signature: {
    x: 'update',
    r: 'update',
    p: 'read',
    ap: 'read',
    cells: 'u32',
    rr: 'read',
    pap: 'read',
    devices: 'u32',
    rrNext: 'update',
  },
  numeric: 'compute',
  cost: () => ({ efficiency: EFFICIENCY }),
  reference({ x, r, p, ap, rr, pap, rrNext }) {
    const alpha = sumOfParts(rr) / sumOfParts(pap);
    const direction = readFloats(p);
    const product = readFloats(ap);
    updateFloats(x, (value, cell) => value + alpha * floatAt(direction, cell));
    updateFloats(r, (value, cell) => value - alpha * floatAt(product, cell));
    addDot(rrNext, readFloats(r));
  },
});

export const turnDirection = defineKernel({
  name: 'turnDirection',
  module: 'solver',
  signature: { p: 'update', r: 'read', cells: 'u32', rr: 'read', rrNext: 'read', devices: 'u32' },
  numeric: 'compute',
  cost: () => ({ efficiency: EFFICIENCY }),
  reference({ p, r, rr, rrNext }) {
    const beta = sumOfParts(rrNext) / sumOfParts(rr);
    const residual = readFloats(r);
    updateFloats(p, (value, cell) => floatAt(residual, cell) + beta * value);
  },
});

export const checkResidual = defineKernel({
  name: 'checkResidual',
  module: 'solver',
  signature: {
    x: 'read',
    b: 'read',
    above: 'read',
    below: 'read',
    width: 'u32',
    cells: 'u32',
    tolerance: 'f32',
    report: 'update',
  },
  numeric: 'check',
  cost: () => ({ efficiency: EFFICIENCY }),
  reference({ x, b, above, below, width, cells, tolerance, report }) {
    const own = readFloats(x);
    const wanted = readFloats(b);
    const up = readFloats(above);
    const down = readFloats(below);
    reportWhere(
      report,
      cells,
      (cell) => !(Math.abs(floatAt(wanted, cell) - stencil(own, up, down, width, cell)) <= tolerance),
    );
  },
});
