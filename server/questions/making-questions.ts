// Questions that are answered by making something: a shader, or a machine.
import type { Code } from 'mdast';
import { z } from 'zod';
import { numberIn } from '../../labs/basics/schemas';
import { SHADER_TASKS } from '../../labs/browser/shader-tasks';
import { priceOf } from '../../labs/builder/shop';
import { parseParams } from '../../labs/definition/params';
import { findExperiment } from '../../labs/experiments';
import { attributes, machineNamed, stepId } from '../markdown/directives';
import { problem } from '../markdown/source';
import type { QuestionKind } from './question-body';

export const shader: QuestionKind = (body) => {
  const { task } = attributes(z.strictObject({ id: stepId, task: z.enum(SHADER_TASKS) }), body.node);
  const [starter] = body.take((node): node is Code => node.type === 'code' && node.lang === 'wgsl');
  if (!starter) throw problem('a shader exercise needs its starter, as a block of wgsl code');
  return {
    form: { type: 'shader', task, starter: `${starter.value}\n` },
    key: { type: 'shader', explanation: body.explanation() },
  };
};

export const build: QuestionKind = (body) => {
  const positive = (unit: string) => numberIn(unit, z.number().positive());
  const shape = {
    id: stepId,
    machine: z.string(),
    least: positive('M/s'),
    budget: positive(''),
    model: z.string().optional(),
    batch: z.string().optional(),
  };
  const { machine, least, budget, model, batch } = attributes(z.strictObject(shape), body.node);
  if (priceOf(machineNamed(machine, body.source)) === undefined)
    throw problem(`${machine} has a card that the builder's shop does not sell`);
  const given = parseParams(findExperiment('training').params, { model, batch });
  const challenge = {
    machine,
    budget,
    goal: { value: least, unit: 'M/s' },
    params: { model: given.model, batch: given.batch },
  };
  return {
    form: { type: 'build', ...challenge },
    key: { type: 'build', ...challenge, explanation: body.explanation() },
  };
};
