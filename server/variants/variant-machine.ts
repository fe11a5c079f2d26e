// A student's own simulated machine in an assignment.
import type { KnownMachine } from '../../labs/run/target';
import { healthyMachine } from '../mysteries/healthy-machine';
import { seededPicker } from '../mysteries/picker';

export function variantMachine(variant: number): KnownMachine {
  return {
    id: `variant-${variant}`,
    source: 'simulated',
    machine: healthyMachine(variant, seededPicker(variant)),
  };
}
