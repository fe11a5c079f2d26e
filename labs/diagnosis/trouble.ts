// What to make of one run that ended with wrong data or a hang. The advice goes only as far as the run's evidence.
import type { Measurement, Result } from '../result/result';
import { onlyFlippedBits } from './definition/wrong-words';

const NO_SPEED =
  'CUDA reported no error, but the check of the data failed. A speed means nothing when the bytes are wrong, so the lab reports none.';
const ADDRESSES = 'whatever handles a peer’s address: an IOMMU, a switch that is badly set up, or the driver';

const HANGS = {
  measured:
    'Some work never finished. Each run has a process of its own, which has now been ended, so the lab is ' +
    'unharmed and you can try again. If it repeats, check that nvidia-smi still answers.',
  simulated:
    'On this simulated machine some work can never finish, so the same run will hang again. Nothing on this computer is stuck.',
  recorded: 'Some work never finished when this run was recorded. Nothing on this computer is stuck.',
};

const isBetweenGpus = ({ route }: Measurement) =>
  route !== undefined &&
  route.from !== route.to &&
  [route.from, route.to].every((id) => id.startsWith('gpu'));
const isDirect = (measurement: Measurement) => isBetweenGpus(measurement) && !measurement.route?.via;
const isStaged = (measurement: Measurement) => isBetweenGpus(measurement) && !isDirect(measurement);

function suspects(measurements: Measurement[]): string {
  const wrong = measurements.filter(({ mismatch }) => mismatch);
  if (onlyFlippedBits(wrong)) {
    return 'A flipped bit points to overclocked or failing memory, or to a marginal signal, and not to a wrong address.';
  }
  // A total has no route of its own, and a job's time has many.
  const routed = wrong.filter(({ route }) => route);
  if (routed.length > 0 && routed.every(isDirect) && measurements.some(isStaged)) {
    return `Copies through the host were right, and only direct ones were wrong. So suspect ${ADDRESSES}.`;
  }
  if (!routed.every(isDirect)) {
    return 'It went wrong without peer access. If this repeats, suspect the card’s seating, a riser, or overclocked memory.';
  }
  return 'This run alone cannot tell where it went wrong. The checkup ("lanelab doctor") tries each GPU by itself, and then each pair.';
}

export function explainTrouble({ status, source, measurements }: Result): string | undefined {
  if (status === 'corrupt') return `${NO_SPEED} ${suspects(measurements)}`;
  if (status === 'hung' && source !== 'imported') return HANGS[source];
  return undefined;
}
