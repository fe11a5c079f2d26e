// Import time must grow with the size of the text and no faster, whatever the text is.
import { InputError } from '../../labs/basics/errors';
import { median } from '../../labs/basics/statistics';
import { importText } from '../../labs/import';
import { PASTES } from '../support/pastes';
import { timeRow } from './rows';

const FILLERS = [
  ...Object.values(PASTES).flatMap((text) => [`${text}\n`, text.split('\n').at(-1)]),
  ' ',
  '\n',
  '1',
  '[1;',
  '-+',
  'GPU0 ',
  '<pci>',
];

function time(text) {
  const start = performance.now();
  try {
    importText(text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return performance.now() - start;
}

/** The slowest of many kinds of text, at two sizes. */
export function importRows() {
  console.error('Importing…');
  return [1, 4].map((megabytes) => {
    const texts = FILLERS.map((filler) => ''.padEnd(megabytes * 1e6, filler));
    const samplesByText = texts.map((text) => [time(text), time(text), time(text)]);
    const [slowest] = samplesByText.sort((a, b) => median(b) - median(a));
    return timeRow(`import-${megabytes}mb`, slowest);
  });
}
