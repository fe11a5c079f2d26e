// lspci -tv.
import { addressFrom, checkCount, type ParsedGpu, type Reader } from './parsed-output';
import { addBridge, bridgesAbove, cardNameOf, isGpuName, switchesOf, type Bridge } from './pci';

const ROOT = /(?:^|[-+\\])-?\[([\da-f]{4,8}):([\da-f]{2})\]-/;
/** A connector and a function; then its buses if it is a bridge. Older versions repeat the domain there. */
const STEP =
  /([+\\-])-([\da-f]{2})\.([0-7])(?:-\[(?:[\da-f]{4}:)?([\da-f]{2})(?:-([\da-f]{2}))?\]| (.{1,200}))/g;

const number = (digits: string) => parseInt(digits, 16);

export const readLspciTree: Reader = (lines) => {
  const bridges: Bridge[] = [];
  const found = new Map<string, ParsedGpu & { domain: number; bus: number }>();
  let root: { domain: number; first: number } | undefined;
  /** The buses whose lists of devices have not ended yet, for a device that starts a line. */
  let open: { first: number; last: number }[] = [];
  let drawn = false;

  for (const line of lines) {
    const [, domainDigits, busDigits = ''] = ROOT.exec(line.slice(0, 40).replace(/\d-\[.*/, '')) ?? [];
    if (domainDigits) [root, open] = [{ domain: number(domainDigits), first: number(busDigits) }, []];
    const domain = root?.domain ?? 0;
    let below = domainDigits && root ? { first: root.first, last: 255 } : undefined;

    for (const [, connector, device = '', func, first, last = first, name] of line.matchAll(STEP)) {
      // Lines may have been filtered out, and a bridge's own numbers show which lists have ended unseen.
      if (!below && first)
        open = open.filter((bus) => bus.first < number(first) && number(first) <= bus.last);
      const bus = below ?? open.at(-1);
      if (below && connector === '+') open = [...open.slice(-32), below];
      if (!below && connector === '\\') open.pop();
      if (first && last) below = addBridge(bridges, { domain, first: number(first), last: number(last) });
      drawn ||= Boolean(root ?? first);
      if (!name || func !== '0' || !isGpuName(name) || !bus) continue;
      const address = addressFrom(domain.toString(16), bus.first.toString(16), device);
      found.set(address, {
        address,
        pciName: cardNameOf(name),
        domain,
        bus: bus.first,
        bridge: root && `${domain}:${root.first}`,
      });
      checkCount(found.size);
    }
  }
  const gpus = [...found.values()].map(({ domain, bus, ...gpu }) => ({
    ...gpu,
    switches: switchesOf(bridgesAbove(bridges, domain, bus)),
  }));
  return drawn ? [{ format: 'lspci-tree', order: 'none', partial: true, gpus }] : [];
};
