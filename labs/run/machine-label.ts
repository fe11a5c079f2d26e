import { unique } from '../basics/lists';
import { describeGpus } from '../machine/describe';
import type { MachineInfo } from './target';

function originOf({ source, recordedOn, own }: MachineInfo): string {
  if (source === 'measured') return 'live';
  if (source === 'recorded') return `${own ? 'yours, ' : ''}recorded ${recordedOn}`;
  return own ? 'yours' : 'built in';
}

const gpuCountOf = ({ machine: { gpus } }: MachineInfo) => `${gpus.length} GPU${gpus.length > 1 ? 's' : ''}`;
const cardsOf = ({ machine }: MachineInfo) => describeGpus(machine);

/** A machine's name in a menu of `all`. Where others have that name too, it adds what tells this one apart. */
export function machineLabel(info: MachineInfo, all: MachineInfo[]): string {
  const { name } = info.machine;
  let alike = all.filter(({ machine }) => machine.name === name);
  const details: string[] = [];
  for (const detailOf of [originOf, gpuCountOf, cardsOf]) {
    if (unique(alike.map(detailOf)).length < 2) continue;
    details.push(detailOf(info));
    alike = alike.filter((other) => detailOf(other) === detailOf(info));
  }
  if (alike.length > 1) details.push(`no. ${alike.findIndex(({ id }) => id === info.id) + 1}`);
  return details.length > 0 ? `${name} (${details.join(', ')})` : name;
}
