// The looks that both kinds of plot share.
import type { Row } from '../../state/live-run';

export const STYLE = { fontFamily: 'var(--sans)', fontSize: '12px', overflow: 'visible' };
export const GRID = { stroke: 'var(--line)', strokeOpacity: 0.7 };
export const CEILING = { stroke: 'var(--ink)', strokeDasharray: '4 3', strokeWidth: 1.5 };
export const EXPECTED = { stroke: 'var(--line-strong)', strokeWidth: 3 };
export const GUESS = {
  symbol: 'diamond2',
  r: 6,
  fill: 'var(--guess)',
  stroke: 'var(--card)',
  strokeWidth: 1.5,
} as const;
/** The opacity of a figure that is not verified. */
export const PALE = 0.4;

export const opacityOf = ({ provisional }: Row) => (provisional ? PALE : 1);

function crossesLink({ route, labels, unit, usesHost }: Row): boolean {
  if (route) return route.from !== route.to || Boolean(route.via);
  if (unit === 'GB/s') return 'devices' in labels || usesHost !== false;
  return Boolean(usesHost);
}

/** The colour of what limits a row: the CPU where the CPU takes part, else the link, else the GPU. */
export function colourOf(row: Row): string {
  const { value, labels, title } = row;
  if (value === null) return 'var(--fault)';
  if (labels.method === 'pageable' || labels.method === 'staged' || title.startsWith('CPU'))
    return 'var(--host)';
  return crossesLink(row) ? 'var(--pcie-bright)' : 'var(--gpu)';
}
