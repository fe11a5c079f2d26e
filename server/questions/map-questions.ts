// Questions about a named machine's map. Their answers are worked out from its description.
import { z } from 'zod';
import { unknownName } from '../../labs/basics/errors';
import { gpus as gpuList } from '../../labs/definition/params';
import { familyOf, pairsOf, PATH_CLASSES } from '../../labs/machine/path-classes';
import { Topology } from '../../labs/machine/topology';
import { attributes, list, machineNamed, stepId } from '../markdown/directives';
import { prose } from '../markdown/prose';
import { problem } from '../markdown/source';
import type { QuestionKind } from './question-body';

const MOST_IN_A_MATRIX = 8;
const severalGpus = gpuList('', { least: 2, most: MOST_IN_A_MATRIX, initial: [] }).schema;

function checkParts(topology: Topology, ids: string[]): void {
  const stranger = ids.find((id) => !topology.has(id));
  if (stranger === undefined) return;
  throw unknownName(
    'part',
    stranger,
    topology.parts.map(({ id }) => id),
  );
}

export const matrix: QuestionKind = (body) => {
  const shape = { id: stepId, machine: z.string(), gpus: severalGpus };
  const { machine, gpus } = attributes(z.strictObject(shape), body.node);
  const topology = new Topology(machineNamed(machine, body.source));
  checkParts(
    topology,
    gpus.map((gpu) => `gpu${gpu}`),
  );
  const cells = pairsOf(gpus).map(([a, b]) => {
    const pathClass = topology.pathClass(a, b);
    if (!pathClass) throw problem(`${machine} hides the route between GPUs ${a} and ${b}`);
    const between = topology.route(`gpu${a}`, `gpu${b}`).hops.slice(0, -1);
    const way = between.map(({ to }) => topology.part(to).name).join(', ') || 'nothing else';
    return { answer: familyOf(pathClass), clue: `From GPU ${a} to GPU ${b}, the route passes ${way}.` };
  });
  return {
    form: { type: 'matrix', machine, gpus, options: Object.keys(PATH_CLASSES) },
    key: { type: 'matrix', cells, explanation: body.explanation() },
  };
};

const linkAttributes = z.strictObject({
  id: stepId,
  machine: z.string(),
  narrowest: list.pipe(z.tuple([z.string(), z.string()], 'takes two parts, such as node0,gpu3')).optional(),
  shared: severalGpus.optional(),
});

/** The links that answer it. Several do when they tie. */
function answersTo({ narrowest, shared }: z.output<typeof linkAttributes>, topology: Topology): string[] {
  if (Boolean(narrowest) === Boolean(shared))
    throw problem('give either narrowest=FROM,TO or shared=GPU,GPU');
  checkParts(topology, narrowest ?? shared?.map((gpu) => `gpu${gpu}`) ?? []);
  const links = narrowest
    ? topology.route(...narrowest).hops.map(({ link }) => link)
    : topology
        .sharedLinks(shared ?? [])
        .flatMap(({ link, users }) => (users.length === shared?.length ? link : []));
  const least = Math.min(...links.flatMap(({ ceiling }) => ceiling ?? []));
  if (least === Infinity) throw problem('no link of this machine answers the question');
  return links.filter(({ ceiling }) => ceiling === least).map(({ id }) => id);
}

export const link: QuestionKind = (body) => {
  const given = attributes(linkAttributes, body.node);
  const topology = new Topology(machineNamed(given.machine, body.source));
  const links = topology.links.map(({ id }) => id);
  const mistakes = body.parts('mistake').map((part) => {
    const { links } = attributes(z.strictObject({ links: list }), part);
    const stranger = links.find((id) => !links.includes(id));
    if (stranger) throw unknownName('link', stranger, links);
    return { links, reply: prose(part.children, body.source) };
  });
  return {
    form: { type: 'link', machine: given.machine },
    key: {
      type: 'link',
      links,
      right: answersTo(given, topology),
      mistakes,
      explanation: body.explanation(),
    },
  };
};
