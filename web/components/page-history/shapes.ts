// The geometry of a page history: time runs across, and the buffer's addresses run down.
import { at, unique } from '../../../labs/basics/lists';
import type { PageHistory } from '../../../labs/result/result';
import type { Residence } from '../../../labs/runtime/runtime';

export type PageLocation = Residence[number][0];

function edgesOf(residence: Residence): number[] {
  let edge = 0;
  return residence.map(([, share]) => (edge += share));
}

export function locationAt(residence: Residence, address: number): PageLocation {
  return at(
    residence,
    edgesOf(residence).findIndex((edge) => address < edge),
  )[0];
}

/** Each stretch of addresses over one step. One that changes place is swept from its top to its bottom. */
export function stretches(before: Residence, after: Residence) {
  const edges = unique(
    [0, ...edgesOf(before), ...edgesOf(after)].map((edge) => Number(edge.toFixed(6))),
  ).sort((a, b) => a - b);
  return edges.slice(1).map((bottom, index) => {
    const top = at(edges, index);
    return {
      top,
      bottom,
      was: locationAt(before, (top + bottom) / 2),
      is: locationAt(after, (top + bottom) / 2),
    };
  });
}

/** Each step with its start and end, in microseconds. */
export function timed({ steps }: PageHistory) {
  let end = 0;
  return steps.slice(1).map((step, index) => ({
    ...step,
    before: at(steps, index).residence,
    start: end,
    end: (end += step.microseconds),
  }));
}
