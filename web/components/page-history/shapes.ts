// The geometry of a page history: time runs across, and the buffer's addresses run down.
import { at, unique } from '../../../labs/basics/lists';
import type { PageHistory } from '../../../labs/result/result';
import type { Residence } from '../../../labs/runtime/runtime';

export type PageLocation = Residence[number][0];

/** Addresses, as shares of the buffer, whose pages have one location before a step and one after it. */
export interface AddressRange {
  top: number;
  bottom: number;
  was: PageLocation;
  is: PageLocation;
}

/** The address at which each entry of a residence ends. */
function edgesOf(residence: Residence): number[] {
  let edge = 0;
  return residence.map(([, share]) => {
    edge += share;
    return edge;
  });
}

function locationAt(residence: Residence, address: number): PageLocation {
  const index = edgesOf(residence).findIndex((edge) => address < edge);
  const [location] = at(residence, index);
  return location;
}

/** The buffer over one step. A range whose location changes is swept from its top to its bottom. */
export function addressRanges(before: Residence, after: Residence): AddressRange[] {
  const rounded = [0, ...edgesOf(before), ...edgesOf(after)].map((edge) => Number(edge.toFixed(6)));
  const edges = unique(rounded).sort((a, b) => a - b);
  return edges.slice(1).map((bottom, index) => {
    const top = at(edges, index);
    const middle = (top + bottom) / 2;
    return { top, bottom, was: locationAt(before, middle), is: locationAt(after, middle) };
  });
}

/** Each step with its start and end, in microseconds. */
export function timedSteps({ steps }: PageHistory) {
  let end = 0;
  return steps.slice(1).map((step, index) => {
    const start = end;
    end += step.microseconds;
    return { ...step, before: at(steps, index).residence, start, end };
  });
}

export type TimedStep = ReturnType<typeof timedSteps>[number];
