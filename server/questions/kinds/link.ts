// :::link: pick the narrowest link of a route, or of those that some GPUs share. The response is the link's id.
import { z } from 'zod';
import { unknownName } from '../../../labs/basics/errors';
import type { Html } from '../../../labs/lesson/lesson';
import { gpuId, Topology, type Link } from '../../../labs/machine/topology';
import { attributes, list } from '../../markdown/attributes';
import { problem } from '../../markdown/source';
import type { QuestionKind } from '../kind';
import { checkParts, severalGpus } from '../map-attributes';

interface Key {
  /** The name of every link of the machine, by its id. */
  names: Map<string, string>;
  /** Several links are right when they tie. */
  right: string[];
  mistakes: { links: string[]; reply: Html }[];
  explanation: Html;
}

const twoParts = list.pipe(z.tuple([z.string(), z.string()], 'takes two parts, such as node0,gpu3'));
const STOCK_REPLY = '<p>Trace the whole path on the map, one link at a time.</p>';

/** The links among which the narrowest is wanted. */
function candidates(topology: Topology, ends?: [string, string], sharers?: number[]): Link[] {
  if (ends && !sharers) {
    checkParts(topology, ends);
    return topology.route(...ends).hops.map(({ link }) => link);
  }
  if (sharers && !ends) {
    checkParts(topology, sharers.map(gpuId));
    const sharedByAll = topology.sharedLinks(sharers).filter(({ users }) => users.length === sharers.length);
    return sharedByAll.map(({ link }) => link);
  }
  throw problem('give either narrowest=FROM,TO or shared=GPU,GPU');
}

function narrowestOf(links: Link[]): string[] {
  const least = Math.min(...links.flatMap(({ ceiling }) => ceiling ?? []));
  if (least === Infinity) throw problem('no link of this machine answers the question');
  return links.filter(({ ceiling }) => ceiling === least).map(({ id }) => id);
}

export default {
  type: 'link',

  compile(directive) {
    const { machine, narrowest, shared } = directive.attributes({
      machine: z.string(),
      narrowest: twoParts.optional(),
      shared: severalGpus.optional(),
    });
    const topology = new Topology(directive.source.machine(machine));
    const names = new Map(
      topology.links.map((link) => [link.id, `The link from ${topology.linkName(link)}`]),
    );
    const mistakes = directive.compileEach('mistake', (mistake) => {
      const wrongLinks = attributes(z.strictObject({ links: list }), mistake).links;
      const unknown = wrongLinks.find((id) => !names.has(id));
      if (unknown) throw unknownName('link', unknown, names.keys());
      return { links: wrongLinks, reply: directive.html(mistake.children) };
    });
    const right = narrowestOf(candidates(topology, narrowest, shared));
    return {
      form: { type: 'link', machine },
      key: { names, right, mistakes, explanation: directive.takeExplanation() },
    };
  },

  mark({ names, right, mistakes, explanation }, response) {
    const picked = String(response);
    if (!names.has(picked)) throw unknownName('link', picked, names.keys());
    if (right.includes(picked)) return { response, verdict: 'right', reply: explanation, solution: picked };
    const foreseen = mistakes.find((mistake) => mistake.links.includes(picked));
    return { response, verdict: 'wrong', reply: foreseen?.reply ?? STOCK_REPLY };
  },

  reveal: ({ right, explanation }) => ({ reply: explanation, solution: right[0] }),
  sharesAnswer: (key, other) => key.right.some((link) => other.right.includes(link)),
  hasRightMistake: ({ right, mistakes }) =>
    mistakes.some(({ links }) => links.some((link) => right.includes(link))),
  responseText: ({ names }, link) => names.get(String(link)) ?? String(link),
  isWrittenReply: ({ mistakes }, reply) => mistakes.some((mistake) => mistake.reply === reply),
} satisfies QuestionKind<'link', Key>;
