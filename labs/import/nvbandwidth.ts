// nvbandwidth's text output.
import { range } from '../basics/lists';
import { pairsOf } from '../machine/path-classes';
import type { Finding, Measurement } from '../result/result';
import {
  addressFrom,
  checkCount,
  cutOff,
  MOST_MEASUREMENTS,
  noteGpu,
  padded,
  type ParsedGpu,
  type Reader,
} from './parsed-output';

const DEVICE =
  /^Device (\d{1,3}): ([^"].{0,100}?)(?: \(([\da-f]{4,8}):([\da-f]{2}):([\da-f]{2})(?:\.\d)?\))?$/i;
const HEADING = /(?:(CPU|GPU)\(row\) (<->|->|<-) )?GPU\(column\).{0,40}\((GB\/s|ns)\)/;
const TEST = /^Running (\w{1,80})\.$/;
const ROW = /^\d{1,3}( (\d{1,9}\.\d{1,6}|N\/A))+$/;

function matrixAfter(lines: string[], heading: number, square: boolean) {
  const title = `The matrix "${lines[heading]?.slice(0, 80)}"`;
  const following = lines
    .slice(heading + 1, heading + 140)
    .filter(Boolean)
    .map((line) => line.slice(0, 1000));
  const [head = ''] = following;
  if (!/^\d{1,2}( \d{1,2})*$/.test(head)) throw cutOff(title);
  const size = checkCount(head.split(' ').length);
  const end = following.slice(1).findIndex((line) => !ROW.test(line));
  const rows = following
    .slice(1, end < 0 ? undefined : end + 1)
    .map((line) => line.split(' ').slice(1).map(Number));
  if (rows.length < (square ? size : 1) || rows.some((row) => row.length !== size)) throw cutOff(title);
  return rows.slice(0, square ? size : undefined);
}

export const readNvbandwidth: Reader = (lines) => {
  const has = (pattern: RegExp) => lines.some((line) => pattern.test(line));
  if (
    !has(/nvbandwidth Version:|Running \w{1,60}_(memcpy|latency)_|Invalid value when checking the pattern/) &&
    !has(HEADING)
  )
    return [];

  const gpus: ParsedGpu[] = [];
  const measurements: Measurement[] = [];
  const findings: Finding[] = [];
  let count = 0;
  let test = 'nvbandwidth';
  let driver = undefined as string | undefined;
  lines.forEach((line, place) => {
    const [, index, name, domain, bus = '', slot] = DEVICE.exec(line) ?? [];
    if (index) noteGpu(gpus, Number(index), { name, address: domain && addressFrom(domain, bus, slot) });
    test = TEST.exec(line)?.[1] ?? test;
    driver ??= /^Driver Version: (\d{3}\.[\d.]{1,12})/.exec(line)?.[1];
    if (line.includes('Invalid value when checking the pattern') && findings.length === 0) {
      findings.push({
        code: 'corrupt-transfer',
        severity: 'fault',
        message: `In ${test}, nvbandwidth found that the data which arrived was not the pattern that it had sent.`,
      });
    }

    const [found, rowsAre, arrow, unit = ''] = HEADING.exec(line) ?? [];
    if (!found || measurements.length > MOST_MEASUREMENTS) return;
    // Tests of all GPUs at once have a single row, whatever their heading says.
    const square = rowsAre === 'GPU' && !/all_to|to_all/.test(test);
    matrixAfter(lines, place, square).forEach((row, y) =>
      row.forEach((value, x) => {
        count = Math.max(count, row.length);
        const labels: Measurement['labels'] = square
          ? arrow === '<-'
            ? { from: x, to: y }
            : { from: y, to: x }
          : { gpu: x };
        if (!Number.isNaN(value))
          measurements.push({ name: test, title: test.replaceAll('_', ' '), labels, value, unit });
      }),
    );
  });

  const all = padded(gpus, count);
  // It waives its tests between GPUs when no pair has peer access.
  const waived = has(/Waiv(ing|ed):? device_to_device_memcpy/);
  const claims = pairsOf(range(waived ? all.length : 0)).map(([a, b]): [number, number, boolean] => [
    a,
    b,
    false,
  ]);
  const verified =
    findings.length === 0 && measurements.some(({ name }) => name.startsWith('device_to_device'));
  return [
    { format: 'nvbandwidth', order: 'cuda', gpus: all, claims, measurements, findings, driver, verified },
  ];
};
