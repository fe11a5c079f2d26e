import type { RunRequest } from '../../labs/run/request';
import { BrowserRun } from './browser-run';
import { lab } from './lab';
import type { LiveRun } from './live-run';
import { ServerRun } from './server-run';

export async function startRun(request: RunRequest): Promise<LiveRun> {
  return lab.experiment(request.experiment).browser ? new BrowserRun(request) : ServerRun.start(request);
}
