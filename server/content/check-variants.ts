// Tries a lesson as students have it in an assignment: enough variants to meet every row and size, each on its own machine.
import type { RootContent } from 'mdast';
import { range } from '../../labs/basics/lists';
import type { Slip } from '../markdown/lesson-lines';
import { variantMachine } from '../variants/variant-machine';
import { proveQuestions } from './check-proofs';
import { checkOnFallbacks } from './check-runs';
import type { Simulations } from './check-simulations';
import { sweepLesson } from './check-sweep';
import type { CompiledLesson } from './compile-lesson';
import { compileFromCopy } from './lesson-copy';
import type { Library } from './library';
import { placeSlips } from './root-causes';

/** Proving a program takes seconds, so a question that has no rows is left out. */
function withVariedQuestions(compiled: CompiledLesson): CompiledLesson {
  const varied = [...compiled.questions].filter(([, question]) => question.hasVariants);
  return { ...compiled, questions: new Map(varied) };
}

async function problemsOf(
  compiled: CompiledLesson,
  variant: number,
  library: Library,
  simulations: Simulations,
) {
  const { machines } = library;
  const proof = await proveQuestions(withVariedQuestions(compiled), simulations);
  const onFallbacks = await checkOnFallbacks(compiled, [...machines.values()], simulations);
  if (onFallbacks.length > 0) return [...proof.problems, ...onFallbacks];

  const sweep = { machines, chosen: [variantMachine(variant)], ownSettingsOnly: true };
  const swept = await sweepLesson(compiled, sweep, simulations);
  return [...proof.problems, ...swept.problems];
}

/** It stops at the first variant that has problems, since the others would mostly repeat them. */
export async function checkVariants(
  { lesson, file, variantCount }: CompiledLesson,
  library: Library,
  simulations: Simulations,
): Promise<string[]> {
  const { render } = await import('../markdown/render');
  for (const variant of range(variantCount)) {
    // Only the first row's formulas have been made so far.
    const inFormulas: Slip[] = [];
    const renderAndCheck = (nodes: RootContent[]) => render(nodes, (slip) => inFormulas.push(slip));
    const context = { machines: library.machines, render: renderAndCheck, variant };
    const compiled = compileFromCopy(lesson.id, file, library.copyOf(lesson.id), context);
    const problems = [
      ...placeSlips(inFormulas, file),
      ...(await problemsOf(compiled, variant, library, simulations)),
    ];
    if (problems.length > 0) return problems.map((problem) => `${problem} (in variant ${variant})`);
  }
  return [];
}
