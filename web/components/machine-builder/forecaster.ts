import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { forecastsFor, type Forecast } from '../../../labs/builder/forecasts';
import type { Machine } from '../../../labs/machine/schema';
import type { Result } from '../../../labs/result/result';

/** Keeps predictions up with the latest machine. Work for one that has since been changed is dropped. */
export class Forecaster implements ReactiveController {
  /** By experiment: the newest result, the one before it, and whether it is of the machine as it now is. */
  readonly results = new Map<string, { result: Result; earlier?: Result; current: boolean }>();
  forecasts: Forecast[] = [];
  private worker?: Worker;
  private machine?: Machine;
  private sent?: Machine;

  constructor(private readonly host: ReactiveControllerHost) {
    host.addController(this);
  }

  hostDisconnected(): void {
    this.worker?.terminate();
  }

  predict(machine: Machine, job: object): void {
    [this.machine, this.forecasts] = [machine, forecastsFor(machine, job)];
    for (const entry of this.results.values()) entry.current = false;
    this.next();
  }

  private next(): void {
    const { machine, results } = this;
    const forecast = this.forecasts.find(({ experiment }) => !results.get(experiment)?.current);
    if (this.sent || !forecast) return;
    this.worker ??= new Worker(new URL('./forecast-worker.ts', import.meta.url), { type: 'module' });
    this.worker.onmessage = ({ data: result }: MessageEvent<Result>) => {
      if (machine === this.machine)
        results.set(result.experiment, {
          result,
          earlier: results.get(result.experiment)?.result,
          current: true,
        });
      this.sent = undefined;
      this.host.requestUpdate();
      this.next();
    };
    this.worker.postMessage({ ...forecast, machine: (this.sent = machine) });
  }
}
