// Lines up several tools' views of one machine. Each tool numbers the GPUs in its own way.
import { at, range } from '../basics/lists';
import type { Measurement } from '../result/result';
import { contradiction, type ParsedGpu, type ParsedOutput } from './parsed-output';

export interface Merged {
  gpus: ParsedGpu[];
  classOf(a: number, b: number): string | null;
  claimed(a: number, b: number): boolean | undefined;
  measurements: Measurement[];
}

const addressed = (gpus: ParsedGpu[]) => gpus.every(({ address }) => address);
const byAddress = (gpus: ParsedGpu[]) =>
  range(gpus.length).sort((a, b) => (gpus[a]?.address ?? '').localeCompare(gpus[b]?.address ?? ''));
const howMany = ({ format, gpus }: ParsedOutput) =>
  `${format} shows ${gpus.length} GPU${gpus.length === 1 ? '' : 's'}`;

/** For each GPU of a sighting, its place among the machine's. Nothing, for a part that cannot be placed. */
function placesOf(sighting: ParsedOutput, base: ParsedOutput, all: ParsedGpu[]): number[] | undefined {
  const { gpus, order } = sighting;
  if (addressed(gpus) && addressed(all)) {
    const places = gpus.map(({ address }) => all.findIndex((gpu) => gpu.address === address));
    const stranger = gpus[places.indexOf(-1)];
    if (stranger)
      throw contradiction(
        `${sighting.format} shows a GPU at ${stranger.address}, and the rest show none there`,
      );
    return places;
  }
  if (gpus.length !== all.length) {
    if (sighting.partial) return undefined;
    throw contradiction(`${howMany(base)} and ${howMany(sighting)}`);
  }
  // nvidia-smi numbers by bus address, and so lines up with any tool that gives those.
  if (order === 'bus' && addressed(all)) return byAddress(all);
  if (addressed(gpus) && (base.order === 'bus' || order === 'none')) {
    const sorted = byAddress(gpus);
    return gpus.map((_, index) => sorted.indexOf(index));
  }
  return range(gpus.length);
}

/** From the parts that both GPUs hang under. Null where the text does not show enough. */
function classByParts(a: ParsedGpu, b: ParsedGpu): string | null {
  if (a.nvswitchLinks && b.nvswitchLinks) return `NV${Math.min(a.nvswitchLinks, b.nvswitchLinks)}`;
  const shared = a.switches?.filter(({ id }, depth) => b.switches?.[depth]?.id === id).length ?? 0;
  if (shared > 0) return [a, b].every(({ switches }) => switches?.length === shared) ? 'PIX' : 'PXB';
  if (a.node !== undefined && b.node !== undefined && a.node !== b.node) return 'SYS';
  return a.bridge !== undefined && a.bridge === b.bridge ? 'PHB' : null;
}

function absorb(gpu: ParsedGpu, seen: ParsedGpu, index: number): void {
  if (gpu.name && seen.name && gpu.name !== seen.name)
    throw contradiction(`GPU ${index} is both ${gpu.name} and ${seen.name}`);
  // Of two views of the same switches, the one with their links is kept.
  if (seen.switches?.some(({ link }) => link)) gpu.switches = seen.switches;
  for (const [key, value] of Object.entries(seen)) (gpu as Record<string, unknown>)[key] ??= value;
}

export function merge(sightings: ParsedOutput[]): Merged {
  const rank = ({ gpus, order }: ParsedOutput) => 2 * gpus.length + Number(order !== 'none');
  const [base = at(sightings, 0), ...others] = sightings.toSorted((a, b) => rank(b) - rank(a));
  const order = base.order === 'none' ? byAddress(base.gpus) : range(base.gpus.length);
  const gpus = order.map((): ParsedGpu => ({}));
  const classes = new Map<string, string>();
  const claims = new Map<string, boolean>();
  const measurements: Measurement[] = [];

  for (const sighting of [base, ...others]) {
    const places =
      sighting === base
        ? base.gpus.map((_, index) => order.indexOf(index))
        : sighting.gpus.length > 0
          ? placesOf(sighting, base, gpus)
          : [];
    const place = (index: unknown) => places?.[Number(index)] ?? Number(index);
    places?.forEach((target, index) => absorb(at(gpus, target), at(sighting.gpus, index), target));
    for (const [a, b, found] of places ? (sighting.classes ?? []) : []) {
      const pair = [place(a), place(b)].sort((x, y) => x - y).join(' and ');
      if ((classes.get(pair) ?? found) !== found)
        throw contradiction(`GPUs ${pair} are both ${classes.get(pair)} and ${found}`);
      classes.set(pair, found);
    }
    for (const [a, b, can] of sighting.claims ?? []) {
      const way = `GPU ${place(a)} to GPU ${place(b)}`;
      if ((claims.get(way) ?? can) !== can)
        throw contradiction(`peer access from ${way} is both offered and refused`);
      claims.set(way, can);
    }
    for (const row of sighting.measurements ?? []) {
      const { from, to, gpu } = row.labels;
      const ends: Measurement['labels'] =
        from !== undefined
          ? { from: place(from), to: place(to) }
          : gpu !== undefined
            ? { gpu: place(gpu) }
            : {};
      const who =
        'from' in ends ? `GPU ${ends.from} to ${ends.to}, ` : 'gpu' in ends ? `GPU ${ends.gpu}, ` : '';
      measurements.push({
        ...row,
        title: who + row.title,
        labels: { ...row.labels, ...ends, format: sighting.format },
      });
    }
  }

  function classOf(a: number, b: number): string | null {
    if (a === b) return 'X';
    const pair = [a, b].sort((x, y) => x - y).join(' and ');
    const told = classes.get(pair);
    const drawn = classByParts(at(gpus, a), at(gpus, b));
    const [switched, toldSwitched] = [drawn, told].map((found) => found === 'PIX' || found === 'PXB');
    if (told && drawn && !told.startsWith('NV') && !drawn.startsWith('NV') && switched !== toldSwitched) {
      throw contradiction(`GPUs ${pair} are ${told} in the matrix, and ${drawn} in the tree`);
    }
    return told ?? drawn;
  }
  function claimed(a: number, b: number): boolean | undefined {
    const ways = [claims.get(`GPU ${a} to GPU ${b}`), claims.get(`GPU ${b} to GPU ${a}`)];
    return ways.includes(false) ? false : ways.find(Boolean);
  }
  return { gpus, classOf, claimed, measurements };
}
