import { findExperiment } from '../experiments';
import copy from './copy';
import { placement, reduce } from './moving-or-staying';
import timing from './timing';
import transfer from './transfer';

export const BROWSER_EXPERIMENTS = [timing, copy, transfer, placement, reduce];

/** An experiment of either kind, as a lesson may name it. */
export const anyExperiment = (id: string) =>
  BROWSER_EXPERIMENTS.find((experiment) => experiment.id === id) ?? findExperiment(id);
