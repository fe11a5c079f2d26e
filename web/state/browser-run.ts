import type { Progress } from '../../labs/result/events';
import type { Result } from '../../labs/result/result';
import type { RunRequest } from '../../labs/run/request';
import { postUntilAnswered } from './api';
import { lab } from './lab';
import { announceResult, LiveRun } from './live-run';
import { loadCode } from './load-code';

function defaultParams(experiment: string): Record<string, unknown> {
  const controls = Object.entries(lab.experiment(experiment).controls);
  return Object.fromEntries(controls.map(([name, { initial }]) => [name, initial]));
}

/** A run that the page carries out by WebGPU, and then stores on the server. */
export class BrowserRun extends LiveRun {
  id = '';
  readonly result: Promise<Result>;
  private readonly controller = new AbortController();

  constructor(request: RunRequest) {
    super();
    this.result = this.carryOut(request);
  }

  cancel(): Promise<void> {
    this.controller.abort();
    return Promise.resolve();
  }

  private async carryOut({ experiment, params, exercise }: RunRequest): Promise<Result> {
    const { runOnWebGpu } = await loadCode('webgpu', () => import('../webgpu/run'));
    const emit = (event: Progress) => {
      // Drawing a sample would fall inside the next one's time.
      if (event.type !== 'sample') this.showProgress(event);
    };
    const report = await runOnWebGpu(
      navigator.gpu,
      experiment,
      { ...defaultParams(experiment), ...params },
      { signal: this.controller.signal, emit },
    );
    const stored = await postUntilAnswered<{ id: string; result: Result }>('/browser-runs', {
      experiment,
      params,
      exercise,
      ...report,
    });
    this.id = stored.id;
    announceResult(stored.result);
    return stored.result;
  }
}
