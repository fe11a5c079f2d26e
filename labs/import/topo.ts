// nvidia-smi topo -m, and topo -p2p. It is read as a stream of words, since pasting ruins its columns.
import { InputError } from '../basics/errors';
import type { Refusal } from '../machine/schema';
import { checkCount, cutOff, type ParsedOutput, type Reader } from './parsed-output';

const CLASS = /^(X|NV\d{1,2}|PIX|PXB|PHB|NODE|SYS|SOC|C2C)$/;
const STATUSES: Record<string, Refusal | 'ok'> = {
  OK: 'ok',
  CNS: 'chipset',
  GNS: 'gpu',
  TNS: 'topology',
  DR: 'setting',
  NS: 'unsupported',
  U: 'unknown',
};
const isCell = (word = '') => CLASS.test(word) || Object.hasOwn(STATUSES, word);

/** A header is at most this many words, and so is what follows a row's cells. */
const LOOK = { back: 160, ahead: 8 };

/** The GPUs that the header names. Its words may have run together. */
function headerCount(before: string[]): number {
  const header = before.slice(before.findLastIndex((word) => isCell(word)) + 1).join(' ');
  const numbers = [...header.slice(Math.max(0, header.lastIndexOf('GPU0'))).matchAll(/GPU(\d{1,3})/g)].map(
    ([, digits]) => Number(digits),
  );
  const broken = numbers.findIndex((number, place) => number !== place);
  return broken < 0 ? numbers.length : broken;
}

function readRows(words: string[], start: number) {
  const rows: { cells: string[]; affinity?: string }[] = [];
  let place = start;
  while (words[place] === `GPU${rows.length}` && isCell(words[place + 1])) {
    const cells = [];
    while (isCell(words[++place])) cells.push(words[place] ?? '');
    const rest = words.slice(place, place + LOOK.ahead);
    checkCount(rows.push({ cells, affinity: /^\d[\d,-]*$/.test(rest[0] ?? '') ? rest[0] : undefined }));
    place += Math.max(0, rest.indexOf(`GPU${rows.length}`));
  }
  return { rows, end: place };
}

function sightingOf(rows: ReturnType<typeof readRows>['rows'], before: string[]): ParsedOutput {
  const count = Math.max(rows.length, headerCount(before));
  const short = rows.findIndex(({ cells }, gpu) => cells.length < count || cells[gpu] !== 'X');
  if (rows.length < count || short >= 0) {
    throw cutOff(
      `The nvidia-smi topo matrix of ${count} GPUs ${short >= 0 ? `has too few cells in the row of GPU${short}` : `has only ${rows.length} rows`}, so it`,
    );
  }
  const cells = rows
    .flatMap(({ cells }, a) =>
      cells.slice(0, count).map((cell, b) => [a, b, cell === 'SOC' ? 'SYS' : cell] as const),
    )
    .filter(([a, b]) => a !== b);
  const sighting: ParsedOutput = {
    format: 'topo',
    order: 'bus',
    gpus: rows.map(({ affinity }) => ({ affinity })),
  };
  if (cells.every(([, , cell]) => CLASS.test(cell))) {
    if (cells.some(([, , cell]) => cell === 'X'))
      throw new InputError('bad-matrix', 'The nvidia-smi topo matrix has an X off its diagonal.');
    return { ...sighting, classes: cells.filter(([, , cell]) => cell !== 'C2C').map((cell) => [...cell]) };
  }
  // The same table also answers about NVLink and atomics, so it counts only under a command that asks about access.
  if (!/^[rwp]/.test(before[before.lastIndexOf('-p2p') + 1] ?? '') || !before.includes('-p2p'))
    return sighting;
  const refusal = cells.map(([, , cell]) => STATUSES[cell]).find((status) => status !== 'ok');
  return { ...sighting, refusal, claims: cells.map(([a, b, cell]) => [a, b, cell === 'OK']) };
}

export const readTopo: Reader = (lines) => {
  const words = lines.join(' ').split(/[ |`*]+/);
  const sightings: ParsedOutput[] = [];
  for (let place = 0, last = 0; place < words.length; place++) {
    if (words[place] !== 'GPU0' || words[place + 1] !== 'X') continue;
    const { rows, end } = readRows(words, place);
    sightings.push(sightingOf(rows, words.slice(Math.max(last, place - LOOK.back), place)));
    last = end;
    place = end - 1;
  }
  return sightings;
};
