// p2pBandwidthLatencyTest, from NVIDIA's CUDA samples.
import { range } from '../basics/lists';
import type { Measurement } from '../result/result';
import {
  addressFrom,
  checkCount,
  cutOff,
  MOST_MEASUREMENTS,
  noteGpu,
  padded,
  type ParsedGpu,
  type ParsedOutput,
  type Reader,
} from './parsed-output';

const DEVICE =
  /Device: (\d{1,3}), (.{1,100}?), pciBusID: ([\da-f]{1,2}), pciDeviceID: ([\da-f]{1,2}), pciDomainID: ?([\da-f]{1,8})/i;
const CLAIM = /Device=(\d{1,2}) (CAN|CANNOT) Access Peer Device=(\d{1,2})/g;
const HEADING =
  /(?:(Uni|Bi)directional )?P2P=(Disabled|Enabled) (Bandwidth|Latency)(?: \(P2P (Writes|Reads)\))?|P2P Connectivity Matrix/;
const COLUMNS = /^(?:D\\{0,2}D|GPU)((?: \d{1,2})+)$/;

/** Figures have two decimals, which parts them even where wide ones have run together. */
const numbersIn = (line: string) => (line.match(/\d{1,9}\.\d\d|\d{1,9}/g) ?? []).map(Number);

/** The matrix under a heading. Rows may have been wrapped, so it counts numbers and not lines. */
function matrixAfter(lines: string[], heading: number): number[][] {
  const title = `The matrix "${lines[heading]?.slice(0, 80)}"`;
  const head = range(5)
    .map((step) => heading + step + 1)
    .find((place) => COLUMNS.test(lines[place]?.slice(0, 400) ?? ''));
  if (head === undefined) throw cutOff(title);
  const size = checkCount(numbersIn(lines[head] ?? '').length);
  const numbers: number[] = [];
  for (let place = head + 1; numbers.length < size * (size + 1); place++) {
    const line = lines[place];
    if (line === undefined || !/^[\d. ]{0,4000}$/.test(line)) throw cutOff(title);
    numbers.push(...numbersIn(line));
  }
  const rows = range(size).map((row) => numbers.slice(row * (size + 1), (row + 1) * (size + 1)));
  if (rows.some(([label], row) => label !== row)) throw cutOff(title);
  return rows.map((row) => row.slice(1));
}

export const readP2pBandwidth: Reader = (lines) => {
  const gpus: ParsedGpu[] = [];
  const claims: ParsedOutput['claims'] = [];
  const measurements: Measurement[] = [];
  let count = 0;
  let seen = false;

  lines.forEach((line, place) => {
    const [, index, name, bus = '', slot, domain = ''] = DEVICE.exec(line) ?? [];
    if (index) noteGpu(gpus, Number(index), { name, address: addressFrom(domain, bus, slot) });
    const heading = line.length < 200 && HEADING.exec(line);
    seen ||= Boolean(index ?? heading);
    for (const [, from, answer, to] of line.matchAll(CLAIM))
      claims.push([Number(from), Number(to), answer === 'CAN']);
    if (!heading || !/Matrix/.test(line + (lines[place + 1] ?? '').slice(0, 40))) return;

    const [, ways, access, kind, operation = 'Writes'] = heading;
    const matrix = matrixAfter(lines, place);
    count = Math.max(count, matrix.length);
    // The diagonal is a copy within one GPU, with its bytes counted twice.
    for (const [from, to] of range(matrix.length ** 2).map(
      (cell) => [Math.floor(cell / matrix.length), cell % matrix.length] as const,
    )) {
      const value = matrix[from]?.[to] ?? 0;
      if (from === to || measurements.length > MOST_MEASUREMENTS) continue;
      if (!kind) claims.push([from, to, value === 1]);
      else {
        const name = kind === 'Latency' ? 'latency' : ways === 'Bi' ? 'both-ways' : 'one-way';
        const labels = {
          from,
          to,
          access: access === 'Enabled' ? 'on' : 'off',
          operation: operation === 'Reads' ? 'read' : 'write',
        };
        const title = `${name.replace('-', ' ')}, peer access ${labels.access}${operation === 'Reads' ? ', reads' : ''}`;
        measurements.push({ name, labels, title, value, unit: kind === 'Latency' ? 'us' : 'GB/s' });
      }
    }
  });
  // The conjugate-gradient sample prints the same claims, so they alone do not make this format.
  for (const [from, to] of seen ? claims : []) count = Math.max(count, from + 1, to + 1);
  return seen && (count > 0 || gpus.length > 0)
    ? [{ format: 'p2p-bandwidth', order: 'cuda', gpus: padded(gpus, count), claims, measurements }]
    : [];
};
