import { checkUp, type Checkup } from '../../labs/diagnosis/checkup';
import type { Imported } from '../../labs/import/imported';
import type { Machine } from '../../labs/machine/schema';
import type { Result } from '../../labs/result/result';
import type { MachineInfo } from '../../labs/run/target';
import { api } from './api';
import { changed } from './changes';
import { lab } from './lab';
import { LiveRun } from './live-run';

export interface Round {
  machine: Machine;
  tests: { title: string; result?: Result }[];
  /** Once it is over. */
  checkup?: Checkup;
}

/** The latest checkup or paste. It outlives the page, so that following a link to a lesson loses nothing. */
class CheckupState {
  live?: LiveRun;
  round?: Round;
  text = '';
  pasted?: { text: string; imported: Imported };

  async check({ id }: MachineInfo, changes: string[], full: boolean): Promise<void> {
    const machine = lab.machineOf({ machine: id, changes }) ?? lab.selected.machine;
    const round: Round = (this.round = { machine, tests: [] });
    this.pasted = undefined;
    let allowIommuPeers: boolean | undefined;
    const agreed = (risk: string) => (allowIommuPeers ??= confirm(`${risk}\n\nRun those tests anyway?`));
    try {
      round.checkup = await checkUp(machine, full, async ({ title, experiment, params }) => {
        const test: Round['tests'][number] = { title };
        round.tests.push(test);
        this.live = await LiveRun.start({ experiment, params, machine: id, changes }, agreed);
        changed();
        return (test.result = await this.live.result);
      });
    } finally {
      this.live = undefined;
      changed();
    }
  }

  async read(): Promise<void> {
    const { text } = this;
    this.pasted = undefined;
    this.pasted = { text, imported: await api<Imported>('POST', '/import', { text }) };
    this.round = undefined;
    changed();
  }
}

export const checkupState = new CheckupState();
