// PCI addresses, links and names as tools print them, and finding the bridges above a bus.
import { InputError } from '../../basics/errors';
import { generationOf, LINK_WIDTHS, type LinkState } from '../../machine/pcie';
import type { PcieLink } from '../../machine/schema';
import type { ParsedSwitch } from './parsed-output';

const MAX_BRIDGES = 4096;

export const parseHex = (digits: string) => parseInt(digits, 16);

/** Takes hexadecimal digits, and gives the address of the device's function 0 as sysfs spells it. */
export function pciAddress(domain: string, bus: string, device = '0'): string {
  const pad = (digits: string, length: number) => parseHex(digits).toString(16).padStart(length, '0');
  return `${pad(domain, 4)}:${pad(bus, 2)}:${pad(device, 2)}.0`;
}

/** Gives nothing for a speed or a width that PCIe does not have. */
export function linkStateOf(gigatransfers: number, width: number): LinkState | undefined {
  const generation = generationOf(gigatransfers);
  return generation && LINK_WIDTHS.includes(width) ? { generation, width } : undefined;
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

/** The numbers of the buses that lie below a port. */
export interface BusRange {
  first: number;
  last: number;
}

export const holdsBus = ({ first, last }: BusRange, bus: number) => first <= bus && bus <= last;

export interface Bridge extends BusRange {
  domain: number;
  link?: PcieLink;
  acsRedirect?: boolean;
}

export function checkBridgeCount(count: number): void {
  if (count > MAX_BRIDGES)
    throw new InputError(
      'too-large',
      `The text shows more than ${MAX_BRIDGES} PCI bridges, which is the limit.`,
    );
}

/** Gives them from the top down. Bus numbers nest as the bridges do, so this needs none of a drawing's alignment. */
export function bridgesAbove<Kind extends Bridge>(bridges: Kind[], domain: number, bus: number): Kind[] {
  const above = bridges.filter((bridge) => bridge.domain === domain && holdsBus(bridge, bus));
  const withoutRepeats = new Map(above.map((bridge) => [bridge.first, bridge]));
  return [...withoutRepeats.values()].sort((a, b) => a.first - b.first);
}

/** Below the root port, each switch is two bridges: its upstream port, then a downstream one. */
export function switchesOf(bridgesFromRootPort: Bridge[]): ParsedSwitch[] {
  const ports = bridgesFromRootPort.slice(1);
  return ports.flatMap(({ domain, first, link }, index) => {
    const isUpstream = index % 2 === 0;
    return isUpstream ? [{ id: `${domain}:${first}`, link, acsRedirect: ports[index + 1]?.acsRedirect }] : [];
  });
}
