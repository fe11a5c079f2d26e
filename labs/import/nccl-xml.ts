// NCCL's topology file, as NCCL_TOPO_DUMP_FILE writes it or a cloud supplies it.
import { XMLParser } from 'fast-xml-parser';
import { InputError, messageOf } from '../basics/errors';
import { generationOf, LINK_WIDTHS } from '../machine/pcie';
import {
  addressFrom,
  checkCount,
  cutOff,
  type ParsedGpu,
  type ParsedOutput,
  type ParsedSwitch,
  type Reader,
} from './parsed-output';

const MOST_CHARACTERS = 500_000;
const NVSWITCH_CLASS = /^0x068/;

type Element = { $?: Record<string, string | undefined> } & Partial<
  Record<'system' | 'cpu' | 'pci' | 'gpu' | 'nvlink', Element[]>
>;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  attributesGroupName: '$',
  processEntities: false,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

function addressOf(busId = ''): string | undefined {
  const [, domain, bus = '', slot] = /^([\da-f]{4,8}):([\da-f]{2}):([\da-f]{2})/i.exec(busId) ?? [];
  return domain && addressFrom(domain, bus, slot);
}

function linkOf({ $ }: Element) {
  const generation = generationOf(parseFloat($?.link_speed ?? ''));
  const width = Number($?.link_width);
  return generation && LINK_WIDTHS.includes(width) ? { generation, width } : undefined;
}

function sightingOf(system: Element): ParsedOutput {
  const found: (ParsedGpu & { gpu?: Element })[] = [];
  let switchCount = 0;
  // Each <pci> that holds others is one whole switch. Host bridges are not in the file.
  function walk(pci: Element, node: string, switches: ParsedSwitch[]): void {
    const gpu = pci.gpu?.[0];
    if (gpu ?? (pci.$?.class?.startsWith('0x03') && (pci.$.vendor ?? '0x10de') === '0x10de')) {
      const computeCapability = Number(gpu?.$?.sm) / 10;
      checkCount(
        found.push({
          gpu,
          node,
          switches,
          address: addressOf(pci.$?.busid),
          link: linkOf(pci),
          computeCapability: computeCapability >= 1 && computeCapability < 99 ? computeCapability : undefined,
        }),
      );
    }
    const below = [...switches, { id: `${switchCount++}`, link: linkOf(pci) }];
    for (const child of pci.pci ?? []) walk(child, node, below);
  }
  (system.cpu ?? []).forEach((cpu, index) =>
    cpu.pci?.forEach((pci) => walk(pci, cpu.$?.numaid ?? `${index}`, [])),
  );

  const numbered = found.every(({ gpu }) => gpu?.$?.dev);
  if (numbered) found.sort((a, b) => Number(a.gpu?.$?.dev) - Number(b.gpu?.$?.dev));
  const classes: ParsedOutput['classes'] = [];
  const gpus = found.map(({ gpu, ...seen }, index) => {
    let nvswitchLinks = 0;
    for (const { $ } of gpu?.nvlink ?? []) {
      const count = Math.min(64, Math.floor(Number($?.count)));
      const peer = found.findIndex(({ address }) => address && address === addressOf($?.target));
      if (!(count > 0)) continue;
      if (NVSWITCH_CLASS.test($?.tclass ?? '')) nvswitchLinks += count;
      else if (peer >= 0 && peer !== index) classes.push([index, peer, `NV${count}`]);
    }
    return { ...seen, nvswitchLinks: Math.min(64, nvswitchLinks) || undefined };
  });
  return { format: 'nccl-xml', order: numbered ? 'cuda' : 'none', partial: true, gpus, classes };
}

export const readNcclXml: Reader = (lines) => {
  const text = lines.join('\n');
  const start = text.search(/<system version=/);
  if (start < 0) return [];
  const end = text.indexOf('</system>', start);
  if (end < 0) throw cutOff('The NCCL topology file has no </system>, so it');
  if (end - start > MOST_CHARACTERS)
    throw new InputError(
      'too-large',
      'The NCCL topology file is over 500,000 characters, which is the limit.',
    );
  let document: Element;
  try {
    document = parser.parse(`${text.slice(start, end)}</system>`) as Element;
  } catch (error) {
    throw new InputError(
      'bad-xml',
      `The NCCL topology file is not well-formed XML: ${messageOf(error).slice(0, 200)}`,
    );
  }
  return (document.system ?? []).slice(0, 1).map(sightingOf);
};
