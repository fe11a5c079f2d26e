// :::matrix: give the path class of each pair of GPUs. The response is the cells, joined by commas.
import { z } from 'zod';
import { InputError } from '../../../labs/basics/errors';
import { at, range } from '../../../labs/basics/lists';
import type { Html } from '../../../labs/lesson/lesson';
import { familyOf, pairsOf, PATH_CLASSES } from '../../../labs/machine/path-classes';
import { gpuId, Topology } from '../../../labs/machine/topology';
import { problem } from '../../markdown/source';
import type { QuestionKind } from '../kind';
import { checkParts, severalGpus } from '../map-attributes';

interface Key {
  /** In the order of `pairsOf`. */
  cells: { pair: string; answer: string; clue: string }[];
  explanation: Html;
}

function clueFor(topology: Topology, from: number, to: number): string {
  const hopsBetween = topology.route(gpuId(from), gpuId(to)).hops.slice(0, -1);
  const passed = hopsBetween.map((hop) => topology.part(hop.to).name).join(', ') || 'nothing else';
  return `From GPU ${from} to GPU ${to}, the path passes ${passed}.`;
}

const solutionOf = ({ cells }: Key) => cells.map(({ answer }) => answer).join();

export default {
  type: 'matrix',

  compile(directive) {
    const { machine, gpus } = directive.attributes({ machine: z.string(), gpus: severalGpus });
    const topology = new Topology(directive.source.machine(machine));
    checkParts(topology, gpus.map(gpuId));
    const cells = pairsOf(gpus).map(([from, to]) => {
      const pathClass = topology.pathClass(from, to);
      if (!pathClass) throw problem(`${machine} hides the path between GPUs ${from} and ${to}`);
      return {
        pair: `GPUs ${from} and ${to}`,
        answer: familyOf(pathClass),
        clue: clueFor(topology, from, to),
      };
    });
    return {
      form: { type: 'matrix', machine, gpus, options: Object.keys(PATH_CLASSES) },
      key: { cells, explanation: directive.takeExplanation() },
    };
  },

  mark(key, response) {
    const { cells, explanation } = key;
    const given = String(response).split(',');
    if (given.length !== cells.length || given.includes(''))
      throw new InputError('bad-answer', `Fill in all ${cells.length} cells first.`);

    const wrongCells = range(cells.length).filter((index) => given[index] !== at(cells, index).answer);
    if (wrongCells.length === 0)
      return { response, verdict: 'right', reply: explanation, solution: solutionOf(key) };

    const score = `${cells.length - wrongCells.length} of ${cells.length} are right.`;
    const { clue } = at(cells, at(wrongCells, 0));
    return { response, verdict: 'wrong', reply: `<p>${score} ${clue}</p>`, wrongCells };
  },

  reveal: (key) => ({ reply: key.explanation, solution: solutionOf(key) }),

  sharesAnswer: (key, other) => solutionOf(key) === solutionOf(other),

  responseText({ cells }, response) {
    const given = String(response).split(',');
    // An old answer may be to another table.
    if (given.length !== cells.length) return given.join(', ');
    return cells.map(({ pair }, index) => `${pair}: ${given[index]}`).join(', ');
  },
} satisfies QuestionKind<'matrix', Key>;
