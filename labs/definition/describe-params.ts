import { formatBytes, unitLabel } from '../basics/units';
import type { Control } from './params';

function describeValue(control: Control, value: unknown): string {
  if (control.kind === 'size') return formatBytes(Number(value));
  if (control.kind === 'flag') return value ? 'yes' : 'no';
  if (control.kind === 'integer') return `${Number(value)} ${unitLabel(control.unit ?? '')}`.trim();
  return [value].flat().join(', ');
}

/** "Size: 64 MiB · Methods: pinned". */
export function describeParams(controls: Record<string, Control>, params: Record<string, unknown>): string {
  return Object.entries(controls)
    .filter(([name]) => Object.hasOwn(params, name))
    .map(([name, control]) => `${control.label}: ${describeValue(control, params[name])}`)
    .join(' · ');
}
