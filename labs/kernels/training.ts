import { range } from '../basics/lists';
import { defineKernel } from '../runtime/kernel';
import { floatAt, readFloats, updateFloats, writeFloats } from './floats';
import { scramble } from './numbers';

export const HIDDEN = 128;
export const LETTERS = 32;
const CONTEXT = 3;

/** Adds one example's part of the gradient, and gives its loss. */
function learnFrom(
  weights: Float32Array,
  gradient: Float32Array,
  embeddingRows: number[],
  next: number,
): number {
  const hidden = new Float32Array(HIDDEN).map((_, unit) =>
    Math.tanh(embeddingRows.reduce((sum, row) => sum + floatAt(weights, row + unit), 0)),
  );
  const exponentials = new Float32Array(LETTERS).map((_, letter) => {
    let score = 0;
    for (let unit = 0; unit < HIDDEN; unit++)
      score += floatAt(weights, letter * HIDDEN + unit) * floatAt(hidden, unit);
    return Math.exp(score);
  });
  const total = exponentials.reduce((sum, value) => sum + value);
  const errors = exponentials.map((value, letter) => value / total - Number(letter === next));
  hidden.forEach((activation, unit) => {
    let hiddenError = 0;
    for (let letter = 0; letter < LETTERS; letter++) {
      const index = letter * HIDDEN + unit;
      gradient[index] = floatAt(gradient, index) + floatAt(errors, letter) * activation;
      hiddenError += floatAt(errors, letter) * floatAt(weights, index);
    }
    for (const row of embeddingRows)
      gradient[row + unit] = floatAt(gradient, row + unit) + hiddenError * (1 - activation ** 2);
  });
  return -Math.log(floatAt(exponentials, next) / total);
}

export const learn = defineKernel({
  name: 'learn',
  module: 'training',
  signature: {
    weights: 'read',
    gradient: 'update',
    rows: 'u32',
    text: 'read',
    length: 'u32',
    first: 'u32',
    examples: 'u32',
    loss: 'update',
  },
  numeric: 'compute',
  cost: ({ examples }) => ({ arithmetic: { operations: 6 * HIDDEN * LETTERS * examples, efficiency: 0.1 } }),
  reference({ weights, gradient, rows, text, length, first, examples, loss }) {
    const model = readFloats(weights);
    const change = readFloats(gradient);
    const letters = Float32Array.from(text.read());
    let totalLoss = 0;
    for (let example = 0; example < examples; example++) {
      const index = CONTEXT + (scramble(first + example, 7) % (length - CONTEXT));
      let key = 1;
      const embeddingRows = range(CONTEXT).map((back) => {
        key = key * LETTERS + floatAt(letters, index - 1 - back);
        return (LETTERS + (scramble(key, 8) % rows)) * HIDDEN;
      });
      totalLoss += learnFrom(model, change, embeddingRows, floatAt(letters, index));
    }
    writeFloats(gradient, change);
    updateFloats(loss, (sum) => sum + totalLoss);
  },
});

export const descend = defineKernel({
  name: 'descend',
  module: 'training',
  signature: { weights: 'update', gradient: 'update', words: 'u32', rate: 'f32' },
  numeric: 'compute',
  cost: () => ({ efficiency: 0.7 }),
  reference({ weights, gradient, rate }) {
    const change = readFloats(gradient);
    updateFloats(weights, (weight, index) => weight - rate * floatAt(change, index));
    gradient.fill(0);
  },
});
