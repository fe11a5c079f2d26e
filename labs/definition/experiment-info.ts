import type { Needs } from '../machine/needs';
import type { BrowserExperiment, Experiment, FactInfo } from './experiment';
import { controlsOf, type Control } from './params';

/** An experiment without its code, as the page receives it. */
export interface ExperimentInfo {
  id: string;
  title: string;
  summary: string;
  needs: Needs;
  /** It runs in the page, by WebGPU. */
  browser?: boolean;
  controls: Record<string, Control>;
  facts: Record<string, FactInfo>;
}

export function infoOf(experiment: Experiment | BrowserExperiment): ExperimentInfo {
  const { id, title, summary, needs, facts, params } = experiment;
  const info = { id, title, summary, needs, facts, controls: controlsOf(params) };
  return 'browser' in experiment ? { ...info, browser: true } : info;
}
