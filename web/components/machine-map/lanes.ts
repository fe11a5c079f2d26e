// Direct NVLinks that would overlap as arcs are drawn side by side, each down a lane to the right of the GPUs.

/** The heights on the map between which a link runs. */
export interface Reach {
  top: number;
  bottom: number;
}

/** Two links that end at one GPU count as overlapping, since in one lane they would look like a single link. */
export const overlap = (a: Reach, b: Reach) => a.top <= b.bottom && b.top <= a.bottom;

/** Gives each link the first lane that has room for it. Shorter links get the lanes nearer the GPUs. */
export function assignLanes<T extends Reach>(reaches: T[]): Map<T, number> {
  const length = ({ top, bottom }: Reach) => bottom - top;
  const lanes = new Map<T, number>();
  for (const reach of reaches.toSorted((a, b) => length(a) - length(b) || a.top - b.top)) {
    const taken = new Set([...lanes].filter(([other]) => overlap(reach, other)).map(([, lane]) => lane));
    let lane = 0;
    while (taken.has(lane)) lane++;
    lanes.set(reach, lane);
  }
  return lanes;
}
