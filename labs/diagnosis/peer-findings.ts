// What claims and rates between GPUs say, whether the lab measured them or another tool did.
import { formatRate } from '../basics/units';
import { pairsOf } from '../machine/path-classes';
import type { Finding } from '../result/result';

/** `claimed` gives undefined for a pair of which nothing is known. */
export function claimFindings(
  gpus: number[],
  claimed: (a: number, b: number) => boolean | undefined,
  reason?: string,
): Finding[] {
  const known = pairsOf(gpus).filter(([a, b]) => claimed(a, b) !== undefined);
  const refused = known.filter(([a, b]) => !claimed(a, b));
  if (refused.length === 0) return [];
  const who =
    known.length === 1
      ? `GPUs ${refused[0]?.join(' and ')} have`
      : `${refused.length} of ${known.length} pairs have`;
  const message = `${who} no peer access${reason ? `: ${reason}` : ''}. Copies between them still work, through the host.`;
  if (refused.length === known.length) return [{ code: 'no-peer-access', severity: 'info', message }];

  // No layout of links gives this: a way from each to a third GPU is also a way between the two.
  const [oddity] = refused.flatMap(([a, b]) =>
    gpus
      .filter((third) => claimed(a, third) && claimed(b, third))
      .map(
        (third) =>
          `GPUs ${a} and ${b} are both peers of GPU ${third}, but not of each other. Wiring does not explain that.`,
      ),
  );
  return [
    {
      code: 'uneven-peer-access',
      severity: oddity ? 'warning' : 'info',
      message: oddity ? `${oddity} ${message}` : message,
    },
  ];
}

export interface TwoRoads {
  from: number;
  to: number;
  direct?: number;
  staged?: number;
}

export function roadFindings(routes: TwoRoads[]): Finding[] {
  const losers = routes.filter(({ direct = NaN, staged = NaN }) => direct < staged / 1.2);
  return losers.slice(0, 1).map(({ from, to, direct = 0, staged = 0 }) => {
    const more = losers.length > 1 ? ` The same holds for ${losers.length} routes in all.` : '';
    const message = `GPU ${from} writes to GPU ${to} at ${formatRate(direct)} directly, and at ${formatRate(staged)} through the host.${more}`;
    return { code: 'peer-slower-than-staged', severity: 'info', message };
  });
}
