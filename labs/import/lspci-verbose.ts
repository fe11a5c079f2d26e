// lspci -vv, whole or as people grep it.
import { findingsOfLink } from '../diagnosis/link-findings';
import { generationOf, LINK_WIDTHS, linkName, type LinkState } from '../machine/pcie';
import type { PcieLink } from '../machine/schema';
import type { Finding } from '../result/result';
import { addressFrom, checkCount, type ParsedGpu, type Reader } from './parsed-output';
import { addBridge, bridgesAbove, cardNameOf, isGpuName, switchesOf, type Bridge } from './pci';

const HEADING =
  /(?:^| )(?:([\da-f]{4,8}):)?([\da-f]{2}):([\da-f]{2})\.([0-7]) ([A-Za-z3][^:]{0,60}): (.{1,200})/;
const MOST_DEVICES = 8192;

interface Device {
  domain?: string;
  bus?: string;
  address?: string;
  kind?: string;
  name?: string;
  port?: string;
  buses?: [number, number];
  can?: LinkState;
  now?: LinkState;
  acsRedirect?: boolean;
}

function lanesIn(text: string): LinkState | undefined {
  const generation = generationOf(Number(/Speed ([\d.]{1,5}) ?GT/.exec(text)?.[1]));
  const width = Number(/Width x(\d{1,2})\b/.exec(text)?.[1]);
  return generation && LINK_WIDTHS.includes(width) ? { generation, width } : undefined;
}

function readDevices(lines: string[]): Device[] {
  const devices: Device[] = [];
  lines.forEach((line, index) => {
    if (devices.length > MOST_DEVICES) return;
    const [, domain = '0', bus, slot, , kind, name] = HEADING.exec(line.slice(0, 400)) ?? [];
    if (bus) devices.push({ domain, bus, address: addressFrom(domain, bus, slot), kind, name });
    const [, field] = /\b(LnkCap|LnkSta|ACSCtl|Bus): /.exec(line) ?? /\b(Express) \(v\d\)/.exec(line) ?? [];
    if (!field) return;
    // Mail wraps long lines. And where grep has dropped the headings, a field that comes again starts a new device.
    const text = `${line.slice(0, 400)} ${/:/.test(lines[index + 1] ?? ':') ? '' : lines[index + 1]?.slice(0, 200)}`;
    const key = (
      { LnkCap: 'can', LnkSta: 'now', ACSCtl: 'acsRedirect', Bus: 'buses', Express: 'port' } as const
    )[field as 'Bus'];
    if (devices.length === 0 || devices.at(-1)?.[key] !== undefined) devices.push({});
    const device = devices.at(-1) ?? {};
    const [, first, last = ''] = /secondary=([\da-f]{2}), subordinate=([\da-f]{2})/.exec(text) ?? [];
    if (first) device.buses = [parseInt(first, 16), parseInt(last, 16)];
    if (field === 'Express') device.port = /Root Port|Downstream Port|Upstream Port|Endpoint/.exec(text)?.[0];
    if (field === 'LnkCap') device.can = lanesIn(text);
    if (field === 'LnkSta') device.now = lanesIn(text);
    if (field === 'ACSCtl') device.acsRedirect = /\b(Req|Cmplt)Redir\+/.test(text);
  });
  return devices;
}

/** lspci reads a link as it is at that moment, which is usually at rest. So its speed is taken to be able to rise. */
function linkOf({ can, now }: Device, slot?: LinkState): PcieLink | undefined {
  if (!now) return undefined;
  const generation = Math.max(now.generation, Math.min(can?.generation ?? 0, slot?.generation ?? 6));
  return {
    generation,
    width: now.width,
    slotGeneration: slot?.generation,
    slotWidth: slot?.width,
    maxGeneration: can && Math.max(can.generation, generation),
    maxWidth: can && Math.max(can.width, now.width),
    idleGeneration: now.generation < generation ? now.generation : undefined,
  };
}

function linkFindings(name: string, link?: PcieLink): Finding[] {
  if (!link) return [];
  const { idleGeneration: generation, width } = link;
  // Some GPUs shed lanes at rest too, so a reading that may be of a resting link proves no fault.
  const found = findingsOfLink(name, link, false).map((finding): Finding =>
    finding.severity === 'fault' ? { ...finding, severity: 'warning' } : finding,
  );
  if (!generation) return found;
  const message = `${name} was read at PCIe ${linkName({ generation, width })}, and can do generation ${link.generation}. That is normal at rest.`;
  return [...found, { code: 'idle-link', severity: 'info', message }];
}

function acsFindings(devices: Device[]): Finding[] {
  // On a root port it changes nothing, since that traffic has reached the CPU anyway.
  const ports = devices.filter(
    ({ acsRedirect, port, kind = 'PCI bridge' }) =>
      acsRedirect && /bridge/i.test(kind) && (port ?? 'Downstream Port') === 'Downstream Port',
  );
  const named = ports
    .flatMap(({ address }) => address ?? [])
    .slice(0, 4)
    .join(', ');
  const message = `ACSCtl shows redirection on ${ports.length === 1 ? 'a port' : `${ports.length} ports`}${named && ` (${named})`}. If GPUs share a switch with such ports, their traffic goes by way of the CPU.`;
  return ports.length > 0 ? [{ code: 'acs-redirect', severity: 'warning', message }] : [];
}

export const readLspciVerbose: Reader = (lines) => {
  const devices = readDevices(lines);
  const denied = lines.some((line) => line.includes('Capabilities: <access denied>'));
  if (!denied && !devices.some(({ can, now, acsRedirect }) => can ?? now ?? acsRedirect !== undefined))
    return [];

  const bridges: (Bridge & { can?: LinkState; port?: string })[] = [];
  for (const device of devices) {
    const { domain = '0', buses, acsRedirect, can, port } = device;
    if (buses)
      addBridge(
        bridges,
        Object.assign(
          {
            domain: parseInt(domain, 16),
            first: buses[0],
            last: buses[1],
            link: linkOf(device),
            acsRedirect,
          },
          { can, port },
        ),
      );
  }
  const cards = devices.filter(
    ({ kind = '', name = '' }) => /^(VGA|3D|Display)/.test(kind) && isGpuName(name),
  );
  const gpus = [...new Map(cards.map((card) => [card.address, card])).values()];
  checkCount(gpus.length);
  const seen = gpus.map((card): ParsedGpu => {
    const domain = parseInt(card.domain ?? '0', 16);
    const bus = parseInt(card.bus ?? '0', 16);
    const above: typeof bridges = bridgesAbove(bridges, domain, bus);
    const slot = above.find(({ first }) => first === bus)?.can;
    return {
      address: card.address,
      pciName: cardNameOf(card.name ?? ''),
      link: linkOf(card, slot),
      switches: above[0]?.port === 'Root Port' ? switchesOf(above) : undefined,
    };
  });
  const unnamed = devices.filter(({ address }) => !address).slice(0, 16);
  const findings = [
    ...seen.flatMap(({ address, link }) => linkFindings(`The GPU at ${address}`, link)),
    ...unnamed.flatMap((device) => linkFindings('A device that the text does not name', linkOf(device))),
    ...acsFindings(devices),
  ];
  return [{ format: 'lspci-verbose', order: 'none', partial: true, gpus: seen, findings }];
};
