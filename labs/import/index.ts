// Reads the output of other tools: any number of them in one text, with anything around them.
import { InputError } from '../basics/errors';
import { MAX_FILE_BYTES } from '../basics/limits';
import { unique } from '../basics/lists';
import { formatBytes } from '../basics/units';
import { explained } from '../diagnosis/advice';
import { MAX_GPUS } from '../machine/schema';
import { buildMachine } from './build-machine';
import { cleanLines } from './clean';
import type { Imported } from './imported';
import { readLspciTree } from './lspci-tree';
import { readLspciVerbose } from './lspci-verbose';
import { merge } from './merge';
import { readNcclTests } from './nccl-tests';
import { readNcclXml } from './nccl-xml';
import { readNvbandwidth } from './nvbandwidth';
import { readP2pBandwidth } from './p2p-bandwidth';
import { importFindings } from './rules';
import { readSimpleP2p } from './simple-p2p';
import { readTopo } from './topo';

const READERS = [
  readTopo,
  readLspciTree,
  readLspciVerbose,
  readP2pBandwidth,
  readSimpleP2p,
  readNvbandwidth,
  readNcclTests,
  readNcclXml,
];
const MOST_OUTPUTS = 100;

export function importText(text: string): Imported {
  if (text.length > MAX_FILE_BYTES)
    throw new InputError('too-large', `The text is over the limit of ${formatBytes(MAX_FILE_BYTES)}.`);
  const lines = cleanLines(text);
  const sightings = READERS.flatMap((read) => read(lines));
  if (sightings.length > MOST_OUTPUTS)
    throw new InputError(
      'too-large',
      `The text holds more than ${MOST_OUTPUTS} outputs, which is the limit.`,
    );
  if (sightings.length === 0) {
    throw new InputError(
      'not-recognised',
      'Nothing in the text is recognised. The lab reads the output of nvidia-smi topo -m, lspci -tv, lspci -vv, ' +
        'p2pBandwidthLatencyTest, simpleP2P, nvbandwidth and nccl-tests, and NCCL topology files.',
    );
  }

  const merged = merge(sightings);
  const { gpus, measurements } = merged;
  return {
    formats: unique(sightings.map(({ format }) => format)),
    gpus: gpus.map(({ name, pciName, address, link }) => ({
      name: name ?? pciName ?? null,
      address: address ?? null,
      link: link ?? null,
    })),
    links: gpus.map((_, a) => gpus.map((_, b) => merged.classOf(a, b))),
    measurements,
    findings: explained(importFindings(merged, sightings)),
    machine: gpus.length > 0 && gpus.length <= MAX_GPUS ? buildMachine(merged, sightings) : undefined,
  };
}
