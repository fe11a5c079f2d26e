import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { forecastsFor, type Forecast } from '../../../labs/builder/forecasts';
import type { Machine } from '../../../labs/machine/schema';
import type { Result } from '../../../labs/result/result';
import { connection } from '../../state/connection';

export interface Prediction {
  result: Result;
  /** The result before this one, to show the trend. */
  earlier?: Result;
  /** Whether it is of the machine as it now is. */
  current: boolean;
}

/** Keeps predictions up with the latest machine. A result for one that has since been changed is dropped. */
export class Forecaster implements ReactiveController {
  /** By experiment. */
  readonly predictions = new Map<string, Prediction>();
  forecasts: Forecast[] = [];
  private worker?: Worker;
  private machine?: Machine;
  private busy = false;

  constructor(private readonly host: ReactiveControllerHost & Element) {
    host.addController(this);
  }

  hostDisconnected(): void {
    this.worker?.terminate();
  }

  predict(machine: Machine, trainingParams: object): void {
    this.machine = machine;
    this.forecasts = forecastsFor(machine, trainingParams);
    for (const prediction of this.predictions.values()) prediction.current = false;
    this.simulateNext();
  }

  private simulateNext(): void {
    const { machine } = this;
    const forecast = this.forecasts.find(({ experiment }) => !this.predictions.get(experiment)?.current);
    if (this.busy || !forecast) return;
    this.busy = true;
    this.worker ??= new Worker(new URL('./forecast-worker.ts', import.meta.url), { type: 'module' });
    this.worker.onmessage = ({ data: result }: MessageEvent<Result>) => {
      if (machine === this.machine) this.keep(result);
      this.busy = false;
      this.host.requestUpdate();
      this.simulateNext();
    };
    this.worker.onerror = (event: Event) => {
      // An error in the worker's code is an ErrorEvent. A plain one says that the code could not be fetched.
      if (!(event instanceof ErrorEvent)) void this.replaceWorker();
    };
    this.worker.postMessage({ ...forecast, machine });
  }

  private async replaceWorker(): Promise<void> {
    await connection.beforeRetry();
    this.worker = undefined;
    this.busy = false;
    if (this.host.isConnected) this.simulateNext();
  }

  private keep(result: Result): void {
    const earlier = this.predictions.get(result.experiment)?.result;
    this.predictions.set(result.experiment, { result, earlier, current: true });
  }
}
