import type { BrowserReport } from '../../../labs/api';
import type { ShaderTask } from '../../../labs/browser/shader-tasks';
import { describeWrongData } from '../../../labs/result/wrong-data';
import type { WebGpuLab } from '../measure/lab';
import { withWebGpuLab, type SessionOptions } from '../measure/session';
import { check } from './check';
import { copy } from './copy';
import { stride } from './stride';
import { sum } from './sum';
import { WrongShader, type Task } from './task';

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

/** `code` is the draft with its harness. An error there is about something that the draft lacks, and is shown at its end. */
async function compileErrors(lab: WebGpuLab, code: string, draft: string): Promise<CompileError[]> {
  // Without an error scope, a shader that does not compile would stop the whole run.
  lab.device.pushErrorScope('validation');
  const { messages } = await lab.waitFor(lab.device.createShaderModule({ code }).getCompilationInfo());
  await lab.waitFor(lab.device.popErrorScope());
  return messages
    .filter(({ type }) => type === 'error')
    .map(({ message, offset, length }) => ({
      message,
      from: Math.min(offset, draft.length),
      to: Math.min(offset + length, draft.length),
      line: draft.slice(0, offset).split('\n').length,
    }));
}

/** Compiles a learner's shader, tests it, and if it is right, times it. */
export async function markShader(
  gpu: GPU | undefined,
  name: ShaderTask,
  draft: string,
  starter: string,
  options?: SessionOptions,
): Promise<Marking> {
  const task = TASKS[name];
  const withHarness = (text: string) => `${text}\n${task.harness ?? ''}`;
  const marking: Omit<Marking, 'report'> = { errors: [] };

  async function compileAndAttempt(lab: WebGpuLab): Promise<void> {
    marking.errors = await compileErrors(lab, withHarness(draft), draft);
    if (marking.errors.length > 0) return;
    try {
      await task.attempt(lab, withHarness(draft), withHarness(starter));
    } catch (error) {
      if (!(error instanceof WrongShader || error instanceof GPUPipelineError)) throw error;
      marking.wrong = error.message;
    }
  }

  const report = await withWebGpuLab(gpu, compileAndAttempt, options);
  const mismatch = report.measurements.find((row) => row.mismatch)?.mismatch;
  if (mismatch) marking.wrong = `On a larger input: ${describeWrongData(mismatch)}`;
  return { report, ...marking };
}
