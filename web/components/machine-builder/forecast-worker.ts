// Simulates the builder's machine away from the page, one experiment for each message.
import type { Forecast } from '../../../labs/builder/forecasts';
import type { Machine } from '../../../labs/machine/schema';
import { simulate } from '../../../labs/run/simulate';

onmessage = async ({ data }: MessageEvent<Forecast & { machine: Machine }>) =>
  postMessage(await simulate(data.experiment, data.machine, data.params));
