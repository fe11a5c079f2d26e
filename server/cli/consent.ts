import { createInterface } from 'node:readline/promises';
import type { AnyPlannedRun } from '../../labs/run/plan-program';

async function askAtTerminal(risk: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${risk}\nRun it anyway? [y/N] `).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** The user's answer about runs that carry a risk. It is asked once; with no terminal, only the flag says yes. */
export class Consent {
  private agreed?: boolean;

  constructor(givenByFlag = false) {
    if (givenByFlag) this.agreed = true;
  }

  /** Clears the run's risk if the user agrees to it. */
  async applyTo<Run extends AnyPlannedRun>(run: Run): Promise<Run> {
    if (run.risk) this.agreed ??= await askAtTerminal(run.risk);
    if (!this.agreed) return run;
    return { ...run, risk: undefined, request: { ...run.request, allowIommuPeers: true } };
  }
}
