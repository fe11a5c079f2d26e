import { at } from '../basics/lists';

/** Something with a limit, in bytes a microsecond: one direction of a link, or a memory. */
export interface Resource {
  id: string;
  capacity: number;
}

export interface Demand {
  /** Each byte of the flow takes `weight` bytes of the resource. */
  uses: { resource: Resource; weight: number }[];
  /** The most that it can take alone, as when one CPU core feeds it. */
  limit: number;
}

/**
 * Max-min fair rates. All flows speed up together; those that meet a full resource or their own limit stop
 * there, and the rest carry on.
 */
export function fairRates(demands: readonly Demand[]): number[] {
  const rates = demands.map(() => -1);
  const loads = new Map<Resource, { left: number; weight: number }>();
  const claims = demands.map(({ uses }) =>
    uses.map(({ resource, weight }) => {
      const load = loads.get(resource) ?? { left: resource.capacity, weight: 0 };
      loads.set(resource, load);
      load.weight += weight;
      return { load, weight };
    }),
  );

  for (let rising = demands.length; rising > 0;) {
    let level = Infinity;
    const stops = demands.map(({ limit }, index) => {
      if (at(rates, index) >= 0) return NaN;
      let stop = limit;
      for (const { load } of at(claims, index)) stop = Math.min(stop, Math.max(0, load.left) / load.weight);
      level = Math.min(level, stop);
      return stop;
    });
    stops.forEach((stop, index) => {
      if (stop !== level) return;
      rates[index] = level;
      rising--;
      for (const { load, weight } of at(claims, index)) {
        load.left -= level * weight;
        load.weight -= weight;
      }
    });
  }
  return rates;
}
