// What a GPU allows of managed memory, judged by its attributes and never by its name.
import { Unsupported } from '../basics/errors';
import { managedMode } from '../machine/abilities';
import type { Memory } from '../runtime/memory';
import type { Lab } from './lab';

export function requireConcurrentManagedAccess(lab: Lab, device: number): void {
  if (managedMode(lab.machine, lab.gpuOf(device)) === 'paging') return;
  throw new Unsupported(
    'This needs concurrent managed access, which Windows, WSL2 and GPUs before Pascal lack.',
  );
}

export function allocateManaged(lab: Lab, name: string, bytes: number, device: number): Memory {
  if (managedMode(lab.machine, lab.gpuOf(device)) === 'none')
    throw new Unsupported('This GPU has no managed memory.');
  return lab.allocate(name, 'managed', bytes, device);
}
