// What the links between a GPU and its CPU say about themselves, on every hop.
import { formatRate } from '../basics/units';
import { linkCeiling, linkName } from '../machine/pcie';
import type { PcieLink } from '../machine/schema';
import type { Link, Topology } from '../machine/topology';
import type { Finding } from '../result/result';

/** A link at its slot's limit was built that way. One below both ends' limits has failed to train. */
function judge(running: number, slot: number | undefined, advice: string) {
  if (slot === undefined)
    return { severity: 'warning', cause: `Check what the slot offers. ${advice}` } as const;
  if (running >= slot) return { severity: 'info', cause: 'That is all that its slot offers.' } as const;
  return { severity: 'fault', cause: `Its slot offers more too. ${advice}` } as const;
}

export function findingsOfLink(name: string, link: PcieLink, underLoad = true): Finding[] {
  const { generation, width, maxGeneration = generation, maxWidth = width } = link;
  const findings: Finding[] = [];
  const runs = `${name} ${underLoad ? 'runs under load' : 'can run'} at PCIe ${linkName(link)} (${formatRate(linkCeiling(link))})`;
  if (width < maxWidth) {
    const { severity, cause } = judge(width, link.slotWidth, 'A loose card or a bad riser loses lanes.');
    const message = `${runs}, and the device has ${maxWidth} lanes. ${cause}`;
    findings.push({ code: 'narrow-link', severity, message });
  }
  if (generation < maxGeneration) {
    const advice = 'A riser or a firmware setting can hold a link back.';
    const { severity, cause } = judge(generation, link.slotGeneration, advice);
    const message = `${runs}, and the device can do generation ${maxGeneration}. ${cause}`;
    findings.push({ code: 'slow-link', severity, message });
  }
  return findings;
}

export function linkFindings(topology: Topology, links: Link[]): Finding[] {
  return links.flatMap((link) =>
    link.pcie
      ? findingsOfLink(topology.linkName(link), link.pcie).map((finding) => ({
          ...finding,
          parts: [link.id],
        }))
      : [],
  );
}
