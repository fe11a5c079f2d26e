// Each tool numbers the GPUs in its own way. This finds, for each GPU of an output, its number in the machine.
import { range } from '../basics/lists';
import { count } from '../basics/words';
import { contradiction } from './parsing/errors';
import type { ParsedGpu, ParsedOutput } from './parsing/parsed-output';

const allHaveAddresses = (gpus: ParsedGpu[]) => gpus.every(({ address }) => address);

const describeCount = ({ format, gpus }: ParsedOutput) => `${format} shows ${count(gpus.length, 'GPU')}`;

function indicesByAddress(gpus: ParsedGpu[]): number[] {
  const addressOf = (index: number) => gpus[index]?.address ?? '';
  return range(gpus.length).sort((a, b) => addressOf(a).localeCompare(addressOf(b)));
}

/** The number that each GPU has when they are numbered by bus address. */
function numbersByAddress(gpus: ParsedGpu[]): number[] {
  const sorted = indicesByAddress(gpus);
  return gpus.map((_, index) => sorted.indexOf(index));
}

/** The first output sets the machine's numbers: it has the most GPUs, and if possible numbers them itself. */
export function sortForNumbering(outputs: ParsedOutput[]): ParsedOutput[] {
  const hasNumbers = ({ order }: ParsedOutput) => Number(order !== 'none');
  return outputs.toSorted((a, b) => b.gpus.length - a.gpus.length || hasNumbers(b) - hasNumbers(a));
}

export function numbersOfFirstOutput({ gpus, order }: ParsedOutput): number[] {
  return order === 'none' ? numbersByAddress(gpus) : range(gpus.length);
}

/** Gives nothing for an output that shows only some of the GPUs, and does not say which. */
export function numbersOfLaterOutput(
  output: ParsedOutput,
  first: ParsedOutput,
  machineGpus: ParsedGpu[],
): number[] | undefined {
  const { gpus, order } = output;
  if (gpus.length === 0) return [];
  if (allHaveAddresses(gpus) && allHaveAddresses(machineGpus)) return matchAddresses(output, machineGpus);
  if (gpus.length !== machineGpus.length) {
    if (output.partial) return undefined;
    throw contradiction(`${describeCount(first)} and ${describeCount(output)}`);
  }
  // nvidia-smi numbers by bus address, and so lines up with any tool that gives those.
  if (order === 'bus' && allHaveAddresses(machineGpus)) return indicesByAddress(machineGpus);
  if (allHaveAddresses(gpus) && (first.order === 'bus' || order === 'none')) return numbersByAddress(gpus);
  return range(gpus.length);
}

function matchAddresses({ format, gpus }: ParsedOutput, machineGpus: ParsedGpu[]): number[] {
  return gpus.map(({ address }) => {
    const number = machineGpus.findIndex((gpu) => gpu.address === address);
    if (number < 0) throw contradiction(`${format} shows a GPU at ${address}, and the rest show none there`);
    return number;
  });
}
