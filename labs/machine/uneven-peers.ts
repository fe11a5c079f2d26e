import { pairsOf } from './path-classes';

/** Whether the driver claims peer access for a pair. Undefined means that nothing is known of the pair. */
export type PeerClaims = (a: number, b: number) => boolean | undefined;

/**
 * Finds two GPUs that are refused peer access to each other, though both are peers of a third. No layout of links
 * explains that: the routes from each to the third GPU also make a route between the two.
 */
export function findUnevenPeers(
  gpus: number[],
  claimed: PeerClaims,
): { pair: [number, number]; commonPeer: number } | undefined {
  for (const [a, b] of pairsOf(gpus)) {
    if (claimed(a, b) !== false) continue;
    const commonPeer = gpus.find((third) => claimed(a, third) && claimed(b, third));
    if (commonPeer !== undefined) return { pair: [a, b], commonPeer };
  }
  return undefined;
}
