import type { BrowserReport } from '../../../labs/api';
import type { ShaderTask } from '../../../labs/browser/shader-tasks';
import { describeWrongData } from '../../../labs/result/wrong-data';
import { onWorkbench, type Watch } from '../run';
import { check } from './check';
import { copy } from './copy';
import { stride } from './stride';
import { sum } from './sum';
import { Wrong, type Task } from './task';

const TASKS: Record<ShaderTask, Task> = { copy, stride, check, sum };

export interface CompileError {
  message: string;
  line: number;
  from: number;
  to: number;
}

export interface Marking {
  report: BrowserReport;
  errors: CompileError[];
  /** How the shader failed. Absent if it passed, and also if the trouble was the GPU's, which `report` then tells. */
  wrong?: string;
}

export async function markShader(
  gpu: GPU | undefined,
  name: ShaderTask,
  draft: string,
  starter: string,
  watch?: Watch,
): Promise<Marking> {
  const task = TASKS[name];
  const whole = (text: string) => `${text}\n${task.harness ?? ''}`;
  const marking: Omit<Marking, 'report'> = { errors: [] };
  const report = await onWorkbench(
    gpu,
    async (bench) => {
      bench.device.pushErrorScope('validation');
      const { messages } = await bench.until(
        bench.device.createShaderModule({ code: whole(draft) }).getCompilationInfo(),
      );
      await bench.until(bench.device.popErrorScope());
      // An error in the harness is about something that the draft lacks, and is shown at its end.
      const within = (offset: number) => Math.min(offset, draft.length);
      marking.errors = messages
        .filter(({ type }) => type === 'error')
        .map(({ message, offset, length }) => ({
          message,
          from: within(offset),
          to: within(offset + length),
          line: draft.slice(0, offset).split('\n').length,
        }));
      if (marking.errors.length > 0) return;

      await task.attempt(bench, whole(draft), whole(starter)).catch((error: unknown) => {
        if (!(error instanceof Wrong || error instanceof GPUPipelineError)) throw error;
        marking.wrong = error.message;
      });
    },
    watch,
  );
  const mismatch = report.measurements.find((row) => row.mismatch)?.mismatch;
  return {
    report,
    ...marking,
    ...(mismatch && { wrong: `On a larger input: ${describeWrongData(mismatch)}` }),
  };
}
