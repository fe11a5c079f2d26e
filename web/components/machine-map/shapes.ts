// The SVG for one box and for one line of the map.
import { nothing, svg } from 'lit';
import { at, clamp } from '../../../labs/basics/lists';
import { shortCardName } from '../../../labs/machine/describe';
import type { Machine } from '../../../labs/machine/schema';
import type { Box, LinkPath } from './layout';
import { linkLabel } from './words';

const CHARACTER = 5.7;
const SHORT_NAMES = { bridge: 'HB', switch: 'SW', nvswitch: 'NVS' };

function cardName(machine: Machine, gpu: number): string {
  const name = shortCardName(at(machine.gpus, gpu).card.name);
  if (name.length <= 12) return name;
  // "H100 80GB HBM3" and "A100-SXM4-80GB" are cut at a break between words.
  return /^.{1,12}(?=[ -])/.exec(name)?.[0] ?? `${name.slice(0, 11)}…`;
}

export function boxShape({ part, x, y, width, height }: Box, machine: Machine) {
  const centre = x + width / 2;
  const middle = y + height / 2;
  const frame = svg`<rect x=${x} y=${y} width=${width} height=${height} rx="6" />`;
  if (part.kind === 'gpu' || part.kind === 'node') {
    const detail = part.kind === 'gpu' ? cardName(machine, part.index) : '+ RAM';
    return svg`${frame}
      <text class="name" x=${centre} y=${middle - 2}>${part.name}</text>
      <text class="detail" x=${centre} y=${middle + 11}>${detail}</text>`;
  }
  const hidden = machine.system.topologyHidden && part.kind === 'bridge';
  const names = hidden ? ['Hidden', '?'] : part.kind === 'bridge' ? ['Host bridge', 'Bridge'] : [part.name];
  const short =
    part.kind === 'switch' && part.name !== 'Chipset'
      ? `S${part.index}`
      : part.name === 'Chipset'
        ? 'CS'
        : SHORT_NAMES[part.kind];
  const text = names.find((name) => name.length * CHARACTER + 4 < height) ?? short;
  return svg`${frame}<text class="upright" transform="translate(${centre + 3.5} ${middle}) rotate(-90)">${text}</text>`;
}

export interface LineMarks {
  /** Which ways bytes flow: towards the link's second end, towards its first, or both. */
  forward?: boolean;
  backward?: boolean;
  narrowest?: boolean;
  note?: string;
}

/** Thickness follows the square root of the rate, so that a slow link is thin but never vanishes. */
const thickness = (ceiling = 8) => clamp(Math.sqrt(ceiling) * 0.95, 1.5, 9);

export function lineShape(
  { link, path, label }: LinkPath,
  { forward, backward, narrowest, note }: LineMarks,
) {
  const width = link.kind === 'on-chip' ? 5 : thickness(link.ceiling);
  const flow = (way: string) =>
    svg`<path class="flow ${way}" d=${path} stroke-width=${Math.max(1.5, width / 2.4)} />`;
  const text = linkLabel(link);
  const labels = () => {
    if (!label || link.kind === 'on-chip') return nothing;
    const { x, y } = label;
    if (path.includes('V'))
      return svg`<text class="beside" x=${x + 10} y=${y + 3.5}>${text}${narrowest ? ' ◂ narrowest' : ''}</text>`;
    if (path.includes('C'))
      return svg`<text transform="translate(${x + 14} ${y}) rotate(-90)">${text}</text>`;
    return svg`<text x=${x} y=${y - width / 2 - 4}>${text}</text>
      ${note || narrowest ? svg`<text class="note" x=${x} y=${y + width / 2 + 12}>${note ?? 'narrowest'}</text>` : nothing}`;
  };
  return svg`
    <path class="target" d=${path} />
    <path class="halo" d=${path} stroke-width=${width + 3.5} />
    <path class="track" d=${path} stroke-width=${width} />
    ${forward ? flow('forward') : nothing} ${backward ? flow('backward') : nothing} ${labels()}`;
}
