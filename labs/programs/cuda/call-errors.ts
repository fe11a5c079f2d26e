// CUDA's errors as a program sees them, and those that it never looks at.
import type { CudaError } from '../../runtime/cuda-error';
import { errorCode } from '../definition/cuda-constants';
import { callError, nameOfError, type Problems } from '../definition/problems';
import type { Site } from '../definition/program';
import type { KernelFault } from '../kernel/context';

interface Failure {
  call: string;
  error: CudaError;
}

export class CallErrors {
  private last = 0;
  private sticky?: CudaError;
  private stickyWasIgnored = false;
  /** The first failure at each call whose result the program does not use. */
  private readonly unchecked = new Map<Site | undefined, Failure>();

  /** From now on every call fails. */
  makeSticky({ errorName, message }: KernelFault): void {
    this.sticky ??= callError(errorName, message);
  }

  throwIfSticky(): void {
    if (this.sticky) throw this.sticky;
  }

  /** Gives the code for the call to return. */
  failed(call: string, error: CudaError, site?: Site): number {
    const isQuery = error.code === errorCode('cudaErrorNotReady') && call.endsWith('Query');
    if (isQuery) return error.code;
    this.last = error.code;
    const repeats = this.unchecked.has(site) || (error === this.sticky && this.stickyWasIgnored);
    if (!site?.resultUsed && !repeats) this.unchecked.set(site, { call, error });
    if (error === this.sticky) this.stickyWasIgnored = true;
    return error.code;
  }

  /** A program that asks has dealt with its errors so far, if only by clearing them on purpose. */
  lastError(then: 'clear' | 'keep'): number {
    const code = this.sticky?.code ?? this.last;
    this.unchecked.clear();
    if (then === 'clear') this.last = 0;
    return code;
  }

  reportUnchecked(problems: Problems): void {
    for (const [site, { call, error }] of this.unchecked) {
      const isLaunch = call === 'cudaLaunchKernel';
      const cause = error.message
        .replace(/ \(CUDA_ERROR_\w+\)$/, '')
        .replace(/^(?!GPU)[A-Z]/, (letter) => letter.toLowerCase());
      const cure = isLaunch
        ? 'The kernel never ran. A launch returns nothing, so check cudaGetLastError() after it.'
        : 'The program went on as if it had worked. Compare what each call returns with cudaSuccess.';
      problems.report('unchecked-error', [site], () => ({
        severity: 'warning',
        message: `${isLaunch ? 'This launch' : call} failed with ${nameOfError(error)}, because ${cause}. ${cure}`,
      }));
    }
  }
}
