import ora from 'ora';
import type { Result } from '../../labs/result/result';
import type { AnyPlannedRun } from '../../labs/run/plan-program';
import type { Hardware } from '../executors/choose-hardware';
import { Runner } from '../executors/runner';

export async function withRunner<T>(hardware: Hardware, use: (runner: Runner) => Promise<T>) {
  const runner = new Runner(hardware);
  try {
    return await use(runner);
  } finally {
    await runner.close();
  }
}

/** Shows each step on stderr. Ctrl+C cancels the run, which then still has a result. */
export async function runWithProgress(runner: Runner, run: AnyPlannedRun, quiet: boolean): Promise<Result> {
  const { id } = run.experiment;
  const spinner = ora({ text: `${id}: starting`, isSilent: quiet, discardStdin: false }).start();
  const controller = new AbortController();
  const cancel = () => controller.abort();
  process.on('SIGINT', cancel).on('SIGTERM', cancel);
  const result = await runner.run(run, {
    signal: controller.signal,
    emit(event) {
      if (event.type === 'step') spinner.start(`${id}: ${event.title}`);
    },
  });
  process.off('SIGINT', cancel).off('SIGTERM', cancel);
  spinner.stop();
  return result;
}
