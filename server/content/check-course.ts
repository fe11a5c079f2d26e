// What `lanelab check` simulates, and which of its findings fail it.
import { unique } from '../../labs/basics/lists';
import type { Choices } from '../questions/kind';
import { patternsInChoices } from './check-choices';
import { proveQuestions } from './check-proofs';
import { checkOnFallbacks } from './check-runs';
import type { Simulations } from './check-simulations';
import { sweepLesson } from './check-sweep';
import { checkVariants } from './check-variants';
import { ContentReader, machineFiles } from './folders';
import type { Library } from './library';

export interface Scope {
  /** The lessons to check, by id. */
  lessons: string[];
  /** An author's own folder. The built-in lessons are then tried only on its machines, with their own settings. */
  ownFolder?: string;
  onLesson(id: string, index: number, count: number): void;
}

export interface Findings {
  problems: string[];
  warnings: string[];
}

/** The lessons and machines that the person who is checking can mend. */
function ownContent(library: Library, ownFolder?: string) {
  const reader = ownFolder === undefined ? undefined : new ContentReader([ownFolder]);
  const lessons = reader?.find('lessons', '.md');
  const machines = reader ? machineFiles(reader) : library.machines;
  return {
    hasLesson: (id: string) => lessons?.has(id) ?? true,
    machines: [...library.machines.values()].filter(({ id }) => machines.has(id)),
  };
}

function choicesIn(library: Library, lessons: string[]): Choices[] {
  return library.outlines
    .filter(({ lesson }) => lessons.includes(lesson.id))
    .flatMap(({ questions }) => [...questions.values()].flatMap(({ choices }) => choices ?? []));
}

export async function checkCourse(
  library: Library,
  simulations: Simulations,
  scope: Scope,
): Promise<Findings> {
  const { machines } = library;
  const own = ownContent(library, scope.ownFolder);
  const lessons = scope.lessons.filter((id) => own.hasLesson(id) || own.machines.length > 0);
  const problems: string[] = [];
  const warnings = patternsInChoices(choicesIn(library, lessons.filter(own.hasLesson)));

  for (const [index, id] of lessons.entries()) {
    scope.onLesson(id, index, lessons.length);
    const compiled = await library.rendered(id);
    const isOwn = own.hasLesson(id);
    const chosen = isOwn ? [...machines.values()] : own.machines;
    if (isOwn) {
      problems.push(...compiled.warnings);
      const proof = await proveQuestions(compiled, simulations);
      problems.push(...proof.problems);
      warnings.push(...proof.warnings);
    }
    const onFallbacks = await checkOnFallbacks(compiled, chosen, simulations);
    problems.push(...onFallbacks);
    // The sweep would only find the same again.
    if (onFallbacks.length > 0) continue;

    const swept = await sweepLesson(compiled, { machines, chosen, ownSettingsOnly: !isOwn }, simulations);
    // An author's lesson that states no assumption may have been written before it could, and must still pass.
    const isBinding = scope.ownFolder === undefined || (isOwn && compiled.statesAssumptions);
    (isBinding ? problems : warnings).push(...swept.problems);
    warnings.push(...swept.doubts);
    if (isOwn && swept.problems.length === 0 && compiled.warnings.length === 0)
      problems.push(...(await checkVariants(compiled, library, simulations)));
  }
  return { problems: unique(problems), warnings: unique(warnings) };
}
