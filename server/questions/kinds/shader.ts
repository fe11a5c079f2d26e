// :::shader: finish a WGSL shader. The page runs and checks it, and the response is "passed" or "failed".
import type { Code, RootContent } from 'mdast';
import { z } from 'zod';
import { InputError } from '../../../labs/basics/errors';
import { SHADER_TASKS } from '../../../labs/browser/shader-tasks';
import type { Html } from '../../../labs/lesson/lesson';
import type { Response } from '../../../labs/lesson/work';
import { problem } from '../../markdown/source';
import type { QuestionKind } from '../kind';

interface Key {
  explanation: Html;
}

const isWgsl = (node: RootContent): node is Code => node.type === 'code' && node.lang === 'wgsl';

function describe(response: Response, code?: string): string {
  const verdict = `The browser reported that the shader ${response} its checks`;
  return code?.trim() ? verdict : `${verdict}, but its code was not kept`;
}

export default {
  type: 'shader',
  // Not every browser has WebGPU, so no lesson may wait for it.
  optional: true,
  keepsDraft: true,

  compile(directive) {
    const { task } = directive.attributes({ task: z.enum(SHADER_TASKS) });
    const [starter] = directive.take(isWgsl);
    if (!starter) throw problem('a shader exercise needs its starter, as a block of wgsl code');
    return {
      form: { type: 'shader', task, starter: `${starter.value}\n` },
      key: { explanation: directive.takeExplanation() },
    };
  },

  // The server runs no shader, so it takes the page's word.
  mark({ explanation }, response, { draft: code }) {
    const responseText = describe(response, code);
    if (response === 'passed') return { response, responseText, code, verdict: 'right', reply: explanation };
    if (response === 'failed') return { response, responseText, code, verdict: 'wrong', reply: '' };
    throw new InputError('bad-answer', 'A shader has either "passed" or "failed".');
  },

  reveal: ({ explanation }) => ({ reply: explanation }),
  // The draft may have been edited since an old attempt, so it is not put forward as the code that was marked.
  responseText: (_key, response) => describe(response),
  // The server cannot tell whether a student's browser could run it.
  canBeTried: () => false,
} satisfies QuestionKind<'shader', Key>;
