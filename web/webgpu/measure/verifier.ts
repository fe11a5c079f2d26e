// The lab's rule, for WebGPU: a pattern that differs in every word, poison first, and a check where the data lands.
import { clamp } from '../../../labs/basics/lists';
import { describeMismatch } from '../../../labs/measure/mismatch';
import type { WrongData } from '../../../labs/result/result';
import { WORD } from '../../../labs/runtime/memory';
import { comparePattern, NO_MISMATCH, patternOf, POISON, type Pattern } from '../../../labs/runtime/pattern';
import code from '../shaders/pattern.wgsl?raw';
import { WORKGROUP_SIZE, type WebGpuLab } from './lab';

const EXAMPLES = 4;

export const randomPattern = () => patternOf(Math.floor(Math.random() * 2 ** 32));

/** For a shader that loops over its data. */
export const workgroupsFor = ({ adapter }: WebGpuLab, bytes: number) =>
  clamp(Math.ceil(bytes / (64 * WORKGROUP_SIZE)), 1, adapter.software ? 8 : 1024);

/** Gives the shader's parameters: the pattern, and then the two words in which `check` reports. */
async function runPatternShader(
  lab: WebGpuLab,
  entryPoint: 'fill' | 'check',
  buffer: GPUBuffer,
  { first, step }: Pattern,
) {
  const parameters = lab.bufferWith([first, step, NO_MISMATCH.wrongWords, NO_MISMATCH.firstWrong]);
  const pipeline = await lab.pipeline(code, entryPoint);
  lab.dispatch(lab.prepareLaunch(pipeline, [buffer, parameters], workgroupsFor(lab, buffer.size)));
  return parameters;
}

export async function fill(lab: WebGpuLab, buffer: GPUBuffer, pattern = randomPattern()): Promise<Pattern> {
  await runPatternShader(lab, 'fill', buffer, pattern);
  return pattern;
}

export const poison = (lab: WebGpuLab, buffer: GPUBuffer) => fill(lab, buffer, { first: POISON, step: 0 });

export async function check(
  lab: WebGpuLab,
  buffer: GPUBuffer,
  pattern: Pattern,
): Promise<WrongData | undefined> {
  const parameters = await runPatternShader(lab, 'check', buffer, pattern);
  const [wrongWords = 0, firstWrong = 0] = (await lab.read(parameters)).subarray(2);
  const words = buffer.size / WORD;
  // A check that never ran would leave no wrong words either, so one word is always looked at from here too.
  const from = wrongWords > 0 ? firstWrong : words - 1;
  const excerpt = await lab.read(buffer, new Uint32Array(Math.min(EXAMPLES, words - from)), from * WORD);
  const mismatch = { wrongWords: Math.max(1, wrongWords), firstWrong: from };
  const found = describeMismatch(mismatch, excerpt, pattern);
  return wrongWords > 0 || found.examples.length > 0 ? { ...mismatch, words, ...found } : undefined;
}

export function checkArray(array: Uint32Array, pattern: Pattern): WrongData | undefined {
  const mismatch = comparePattern(array, pattern);
  if (mismatch.wrongWords === 0) return undefined;
  const excerpt = array.subarray(mismatch.firstWrong, mismatch.firstWrong + EXAMPLES);
  return { ...mismatch, words: array.length, ...describeMismatch(mismatch, excerpt, pattern) };
}
