import type { Format } from '../parsing/parsed-output';
import lspciTree from './lspci-tree';
import lspciVerbose from './lspci-verbose';
import ncclTests from './nccl-tests';
import ncclXml from './nccl-xml';
import nvbandwidth from './nvbandwidth';
import p2pBandwidth from './p2p-bandwidth';
import simpleP2p from './simple-p2p';
import topo from './topo';

/** Every format that the lab reads. A text's outputs are listed in this order, whatever their order in the text. */
export const FORMATS: Format[] = [
  topo,
  lspciTree,
  lspciVerbose,
  p2pBandwidth,
  simpleP2p,
  nvbandwidth,
  ncclTests,
  ncclXml,
];
