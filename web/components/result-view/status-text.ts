import { explainTrouble } from '../../../labs/diagnosis/trouble';
import type { Result, Status } from '../../../labs/result/result';

export const STATUS_TITLES: Record<Exclude<Status, 'ok'>, string> = {
  corrupt: 'The data arrived wrong.',
  hung: 'The run hung.',
  failed: 'The run failed.',
  unsupported: 'This machine cannot run that.',
  cancelled: 'Stopped.',
};

/** What every lesson says about a run that went wrong, after its title and the run's own reason. */
export function statusMeaning(result: Result): string | undefined {
  return result.status === 'failed'
    ? 'Nothing is lost, and the next run starts afresh.'
    : explainTrouble(result);
}
