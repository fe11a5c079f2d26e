// One mistake can upset much of a lesson. Of all that was found wrong, this picks what its author should mend.
import { unique } from '../../labs/basics/lists';
import type { Slip } from '../markdown/lesson-lines';
import type { Slips } from '../markdown/slips';

const UNKNOWN_RUN = /cites the run "([^"]*)", and no run has that id|There is no run called "([^"]*)"/;

export const placeSlips = (slips: Slip[], file: string) =>
  slips.map(({ line, message }) => `${file}:${line}: ${message}`);

/** A run that was renamed or removed is missed wherever it is cited. `runs` has the line of each that there is. */
function oncePerUnknownRun(problems: string[], runs: Map<string, number>): string[] {
  const known = [...runs].map(([id, line]) => `"${id}" (line ${line})`).join(', ');
  const seen = new Set<string>();
  return problems.flatMap((problem) => {
    const [, cited, named] = UNKNOWN_RUN.exec(problem) ?? [];
    const id = cited ?? named;
    if (id === undefined) return problem;
    if (seen.has(id)) return [];
    seen.add(id);
    const cause = problem.replace(/\. (Choose from|There are none).*$/, '');
    return `${cause}. ${known ? `The lesson's runs are: ${known}.` : `Add ::run{id=${id} experiment=…}.`}`;
  });
}

export function rootCauses(
  problems: string[],
  slips: Slips,
  runs: Map<string, number>,
  file: string,
): string[] {
  const causes = slips.inStructure.length > 0 ? slips.inStructure : slips.suspects;
  return causes.length > 0 ? placeSlips(causes, file) : oncePerUnknownRun(unique(problems), runs);
}
