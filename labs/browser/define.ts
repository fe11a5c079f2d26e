// What the WebGPU experiments share. The page runs them (web/webgpu/experiments), and the server concludes from here.
import { GiB, KiB, MiB } from '../basics/units';
import { fact, type BrowserExperiment } from '../definition/experiment';
import * as param from '../definition/params';

export function defineBrowserExperiment<
  Set extends param.ParamSet,
  Fact extends string,
  Outcome extends string,
>(
  experiment: Omit<BrowserExperiment<Set, Fact, Outcome>, 'browser' | 'needs' | 'version'>,
): BrowserExperiment {
  return { ...experiment, version: 1, browser: true, needs: {} };
}

export const SIZE_PARAM = param.size('Size', { min: 64 * KiB, max: GiB, initial: 64 * MiB });
export const SIZE_FACT = fact('B', 'The size that the adapter allowed');
export const SOFTWARE_OUTCOME = 'The adapter is software, so these figures are of a CPU imitating a GPU.';
