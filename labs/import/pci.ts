// What the two forms of lspci share: telling GPUs from NVIDIA's other devices, and finding what is above a bus.
import { InputError } from '../basics/errors';
import type { PcieLink } from '../machine/schema';
import type { ParsedSwitch } from './parsed-output';

const MOST_BRIDGES = 4096;

/** A port, and the buses that lie below it. */
export interface Bridge {
  domain: number;
  first: number;
  last: number;
  link?: PcieLink;
  acsRedirect?: boolean;
}

export function addBridge(bridges: Bridge[], bridge: Bridge): Bridge {
  if (bridges.push(bridge) > MOST_BRIDGES)
    throw new InputError(
      'too-large',
      `The text shows more than ${MOST_BRIDGES} PCI bridges, which is the limit.`,
    );
  return bridge;
}

/** NVSwitches often have no name but their device id. */
const NOT_A_GPU =
  /audio|usb|ucsi|nvswitch|bridge|ethernet|sata|smbus|nforce|\bMCP\d|\bCK\d|\b(1ac[0-2]|1af[01]|22a[0-3])\b/i;

export const isGpuName = (name: string) => /nvidia|^10de:/i.test(name) && !NOT_A_GPU.test(name);

/** "NVIDIA Corporation GP102 [TITAN X] (rev a1)" is a "TITAN X". */
export function cardNameOf(name: string): string {
  const bare = name.replace(/ ?\((rev|prog-if) .*/, '').replace(/ ?\[10de:[\da-f]{4}\]/, '');
  return /\[([^[\]]{1,80})\]$/.exec(bare)?.[1] ?? bare.replace(/ Corporation/i, '');
}

/** Bus numbers nest as the bridges do, so this needs none of the drawing's alignment. From the top down. */
export function bridgesAbove(bridges: Bridge[], domain: number, bus: number): Bridge[] {
  const above = bridges.filter(
    (bridge) => bridge.domain === domain && bridge.first <= bus && bus <= bridge.last,
  );
  return [...new Map(above.map((bridge) => [bridge.first, bridge])).values()].sort(
    (a, b) => a.first - b.first,
  );
}

/** Below the root port, each switch is two bridges: its upstream port, then a downstream one. */
export function switchesOf([, ...below]: Bridge[]): ParsedSwitch[] {
  return below.flatMap(({ domain, first, link }, place) =>
    place % 2 === 0 ? { id: `${domain}:${first}`, link, acsRedirect: below[place + 1]?.acsRedirect } : [],
  );
}
