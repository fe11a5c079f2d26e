import { createInterface } from 'node:readline/promises';
import type { PlannedRun } from '../../labs/run/plan';

/** Asks once before any run that carries a risk. With no terminal to ask at, only the flag says yes. */
export function consenter(given = false) {
  let agreed = given || !(process.stdin.isTTY && process.stderr.isTTY) ? given : undefined;
  return async (plan: PlannedRun): Promise<PlannedRun> => {
    if (plan.risk && agreed === undefined) {
      const terminal = createInterface({ input: process.stdin, output: process.stderr });
      const answer = await terminal.question(`${plan.risk}\nRun it anyway? [y/N] `).catch(() => '');
      terminal.close();
      agreed = /^y(es)?$/i.test(answer.trim());
    }
    return agreed ? { ...plan, risk: undefined, request: { ...plan.request, allowIommuPeers: true } } : plan;
  };
}
