import { defineKernel, type Words } from '../runtime/kernel';
import { floats, item, reportWhere, store, update } from './numbers';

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
  const up = cell < width ? item(above, column) : item(own, cell - width);
  const down = cell + width >= own.length ? item(below, column) : item(own, cell + width);
  const sides = (column > 0 ? item(own, cell - 1) : 0) + (column + 1 < width ? item(own, cell + 1) : 0);
  return 8 * item(own, cell) - up - down - sides;
}

const whole = (parts: Words) => floats(parts).reduce((sum, part) => sum + part, 0);

function addDot(total: Words, a: Float32Array, b = a): void {
  update(total, (sum) => a.reduce((dot, value, cell) => dot + value * item(b, cell), sum));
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
    addDot(rr, floats(b));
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
    const own = floats(p);
    const up = floats(above);
    const down = floats(below);
    const product = own.map((_, cell) => stencil(own, up, down, width, cell));
    store(ap, product);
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
    const alpha = whole(rr) / whole(pap);
    const direction = floats(p);
    const product = floats(ap);
    update(x, (value, cell) => value + alpha * item(direction, cell));
    update(r, (value, cell) => value - alpha * item(product, cell));
    addDot(rrNext, floats(r));
  },
});

export const turnDirection = defineKernel({
  name: 'turnDirection',
  module: 'solver',
  signature: { p: 'update', r: 'read', cells: 'u32', rr: 'read', rrNext: 'read', devices: 'u32' },
  numeric: 'compute',
  cost: () => ({ efficiency: EFFICIENCY }),
  reference({ p, r, rr, rrNext }) {
    const beta = whole(rrNext) / whole(rr);
    const residual = floats(r);
    update(p, (value, cell) => item(residual, cell) + beta * value);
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
    const own = floats(x);
    const wanted = floats(b);
    const up = floats(above);
    const down = floats(below);
    reportWhere(
      report,
      cells,
      (cell) => !(Math.abs(item(wanted, cell) - stencil(own, up, down, width, cell)) <= tolerance),
    );
  },
});
