import { range } from '../basics/lists';
import { defineKernel } from '../runtime/kernel';
import { floatAt, readFloats, updateFloats, writeFloats } from './floats';
import { scramble } from './numbers';

export const HIDDEN = 128;
export const LETTERS = 32;
const CONTEXT = 3;

/** Adds one example's part of the gradient, and gives its loss. */
function learnFrom(weights: Float32Array, gradient: Float32Array, picked: number[], next: number): number {
  const hidden = new Float32Array(HIDDEN).map((_, unit) =>
    Math.tanh(picked.reduce((sum, row) => sum + floatAt(weights, row + unit), 0)),
  );
  const odds = new Float32Array(LETTERS).map((_, letter) => {
    let score = 0;
    for (let unit = 0; unit < HIDDEN; unit++)
      score += floatAt(weights, letter * HIDDEN + unit) * floatAt(hidden, unit);
    return Math.exp(score);
  });
  const total = odds.reduce((sum, value) => sum + value);
  const errors = odds.map((value, letter) => value / total - Number(letter === next));
  hidden.forEach((activation, unit) => {
    let blame = 0;
    for (let letter = 0, place = unit; letter < LETTERS; letter++, place += HIDDEN) {
      gradient[place] = floatAt(gradient, place) + floatAt(errors, letter) * activation;
      blame += floatAt(errors, letter) * floatAt(weights, place);
    }
    for (const row of picked)
      gradient[row + unit] = floatAt(gradient, row + unit) + blame * (1 - activation ** 2);
  });
  return -Math.log(floatAt(odds, next) / total);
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
    let surprise = 0;
    for (let example = 0; example < examples; example++) {
      const place = CONTEXT + (scramble(first + example, 7) % (length - CONTEXT));
      let key = 1;
      const picked = range(CONTEXT).map((back) => {
        key = key * LETTERS + floatAt(letters, place - 1 - back);
        return (LETTERS + (scramble(key, 8) % rows)) * HIDDEN;
      });
      surprise += learnFrom(model, change, picked, floatAt(letters, place));
    }
    writeFloats(gradient, change);
    updateFloats(loss, (sum) => sum + surprise);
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
