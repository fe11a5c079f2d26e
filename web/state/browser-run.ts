import { messageOf } from '../../labs/basics/errors';
import type { Adapter, Result } from '../../labs/result/result';
import type { RunRequest } from '../../labs/run/request';
import { findAdapter } from '../webgpu/device/adapter';
import { api } from './api';
import { changed } from './changes';
import { lab } from './lab';
import { LiveRun, Underway } from './live-run';

let found: { adapter?: Adapter; missing?: string } | undefined;

/** The browser's own GPU, or the sentence that says why it has none. It has neither until the browser has answered. */
export function browserGpu() {
  if (found) return found;
  void findAdapter(navigator.gpu)
    .then(
      (adapter) => (found = { adapter }),
      (error: unknown) => (found = { missing: messageOf(error) }),
    )
    .then(changed);
  return (found = {} as NonNullable<typeof found>);
}

/** A run that the page carries out by WebGPU, and then files with the server. */
class BrowserRun extends Underway {
  id = '';
  readonly result: Promise<Result>;
  private readonly controller = new AbortController();

  constructor(request: RunRequest) {
    super();
    this.result = this.carryOut(request);
  }

  cancel(): Promise<void> {
    return Promise.resolve(this.controller.abort());
  }

  private async carryOut({ experiment, params, exercise }: RunRequest): Promise<Result> {
    const { runOnWebGpu } = await import('../webgpu/run');
    const defaults = Object.entries(lab.experiment(experiment).controls).map(([name, { initial }]) => [
      name,
      initial,
    ]);
    const report = await runOnWebGpu(
      navigator.gpu,
      experiment,
      { ...(Object.fromEntries(defaults) as object), ...params },
      {
        signal: this.controller.signal,
        // Drawing a sample would fall inside the next one's time.
        emit: (event) => event.type !== 'sample' && this.absorb(event),
      },
    );
    const filed = await api<{ id: string; result: Result }>('POST', '/browser-runs', {
      experiment,
      params,
      exercise,
      ...report,
    });
    this.id = filed.id;
    return this.announced(filed.result);
  }
}

export async function startRun(request: RunRequest): Promise<Underway> {
  return lab.experiment(request.experiment).browser ? new BrowserRun(request) : LiveRun.start(request);
}
