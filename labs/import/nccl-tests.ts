// all_reduce_perf and its kin, from nccl-tests.
import { formatBytes } from '../basics/units';
import type { Finding, Measurement } from '../result/result';
import {
  addressFrom,
  checkCount,
  MOST_MEASUREMENTS,
  padded,
  type ParsedGpu,
  type Reader,
} from './parsed-output';

const RANK =
  /Rank (\d{1,5}) (?:Group \d{1,5} )?Pid \d{1,10} on (\S{1,80}) device \d{1,3} \[(?:0x([\da-f]{1,2})|([\da-f]{4,8}):([\da-f]{2}):([\da-f]{2})(?:\.\d)?)\] (.{1,100})/i;
/** Size, count and type; the operation, where there is one; and then the figures. */
const ROW = /^(\d{1,13}) \d{1,13} [a-z][a-z\d_]{1,14}(?: [a-z]{3,8})? (-?\d.{10,300})$/;

export const readNcclTests: Reader = (lines) => {
  const ranks = new Map<string, ParsedGpu>();
  const measurements: Measurement[] = [];
  const findings: Finding[] = [];
  let host = '';
  let titled = false;
  let count = 0;

  for (const line of lines) {
    titled ||= /algbw busbw|Avg bus bandwidth/.test(line);
    count ||= Number(/nThread 1 nGpus (\d{1,2}) /.exec(line)?.[1] ?? 0);
    const [, rank, itsHost = '', shortBus, domain = '0', bus = shortBus ?? '', slot, name] =
      RANK.exec(line) ?? [];
    // A job may span machines. The first one's GPUs are kept, and its name is not.
    if (rank && (host ||= itsHost) === itsHost) {
      checkCount(ranks.set(rank, { name, address: addressFrom(domain, bus, slot) }).size);
    }
    if (/Out of bounds values : [1-9]/.test(line) && findings.length === 0) {
      findings.push({
        code: 'corrupt-transfer',
        severity: 'fault',
        message: 'nccl-tests checked its results, and found values out of bounds.',
      });
    }

    const [, size, rest = ''] = ROW.exec(line) ?? [];
    // Time, two bandwidths and a check, out of place and then in place. Newer versions put the root before them.
    const words = rest.split(' ');
    const figures = words.slice(words.length > 8 ? 1 : 0).map(Number);
    if (!size || figures.length < 8 || measurements.length > MOST_MEASUREMENTS) continue;
    for (const [place, offset] of [
      ['out of place', 0],
      ['in place', 4],
    ] as const) {
      const [, algorithm = NaN, busRate = NaN, wrong = 0] = figures.slice(offset);
      for (const [name, figure] of [
        ['bus', busRate],
        ['algorithm', algorithm],
      ] as const) {
        const subject = {
          name: `${name}-bandwidth`,
          title: `${name} bandwidth, ${formatBytes(Number(size))} ${place}`,
          labels: { size: Number(size), place },
          unit: 'GB/s',
        };
        // Older versions print the largest error here, which is a small fraction when all is well.
        if (Number.isFinite(figure))
          measurements.push(
            wrong >= 1 ? { ...subject, value: null, apparent: figure } : { ...subject, value: figure },
          );
      }
    }
  }
  if (!titled && ranks.size === 0) return [];
  if (findings.length === 0 && measurements.some(({ value }) => value === null)) {
    findings.push({
      code: 'corrupt-transfer',
      severity: 'fault',
      message: 'nccl-tests checked its results, and counted wrong elements.',
    });
  }
  // The short form of a bus id has no domain, so in a virtual machine it can be the same for every GPU.
  const gpus = [...ranks.values()];
  if (new Set(gpus.map(({ address }) => address)).size < gpus.length)
    for (const gpu of gpus) delete gpu.address;
  return [
    {
      format: 'nccl-tests',
      order: 'cuda',
      partial: true,
      gpus: gpus.length > 0 ? gpus : padded([], count),
      measurements,
      findings,
    },
  ];
};
