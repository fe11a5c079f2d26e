// Parameters that name GPUs mean something only once the machine is known.
import { InputError } from '../basics/errors';
import { range } from '../basics/lists';
import type { Control, ParamSet } from './params';

const namedGpus = ({ kind }: Control, value: unknown) =>
  (kind === 'gpu' || kind === 'gpus' ? [value].flat() : []).filter((gpu) => typeof gpu === 'number');

/** Lessons name GPUs of their own machine. On one that lacks them, the experiment's usual ones are taken. */
export function fitParams(
  controls: Record<string, Control>,
  params: Record<string, unknown>,
  gpuCount: number,
) {
  const fitted = Object.entries(params).map(([name, value]): [string, unknown] => {
    const control = controls[name];
    return [
      name,
      control && namedGpus(control, value).some((gpu) => gpu >= gpuCount) ? control.initial : value,
    ];
  });
  return Object.fromEntries(fitted);
}

/** Spells out "all", and refuses a GPU that is not there. */
export function resolveGpus(set: ParamSet, params: Record<string, unknown>, gpuCount: number) {
  const resolved = { ...params };
  for (const [name, { control }] of Object.entries(set)) {
    if (control.kind === 'gpus' && params[name] === 'all') resolved[name] = range(gpuCount);
    const absent = namedGpus(control, params[name]).find((gpu) => gpu >= gpuCount);
    if (absent === undefined) continue;
    const present = gpuCount === 1 ? 'only GPU 0' : `GPUs 0 to ${gpuCount - 1}`;
    throw new InputError('bad-parameter', `${name}: there is no GPU ${absent}; the machine has ${present}`);
  }
  return resolved;
}
