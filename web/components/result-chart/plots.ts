// The charts themselves. Plot is large, so this module is loaded on first use.
import * as Plot from '@observablehq/plot';
import { unique } from '../../../labs/basics/lists';
import { formatBytes, formatNumber, formatQuantity, unitLabel } from '../../../labs/basics/units';
import { isSweep, titleOf } from '../../../labs/result/describe';
import type { Row } from '../../state/live-run';
import type { Guess } from './guess';

const ROW_HEIGHT = 50;
const STYLE = { fontFamily: 'var(--sans)', fontSize: '12px', overflow: 'visible' };
const HALO = { stroke: 'var(--card)', strokeWidth: 4 };
const CEILING = { stroke: 'var(--ink)', strokeDasharray: '4 3', strokeWidth: 1.5 };
const GUESS = {
  symbol: 'diamond2',
  r: 6,
  fill: 'var(--guess)',
  stroke: 'var(--card)',
  strokeWidth: 1.5,
} as const;
const DASHES = ['', '6 3', '2 3', '8 3 2 3'];

/** The colour of what limits it: the CPU where the CPU takes part, else the link, else the GPU. */
function colourOf({ value, route, labels, title, unit, usesHost }: Row): string {
  if (value === null) return 'var(--fault)';
  if (labels.method === 'pageable' || labels.method === 'staged' || title.startsWith('CPU'))
    return 'var(--host)';
  const crosses = route
    ? route.from !== route.to || route.via
    : unit === 'GB/s'
      ? 'devices' in labels || usesHost !== false
      : usesHost;
  return crosses ? 'var(--pcie-bright)' : 'var(--gpu)';
}

const figureOf = ({ value, apparent }: Row) => value ?? apparent ?? 0;

/** Bars from zero; or, where the figures span too much for that, dots on a logarithmic axis. */
function bars(rows: Row[], width: number, guess?: Guess) {
  const data = rows.map((row, y) => ({ ...row, y, x: figureOf(row), colour: colourOf(row) }));
  const unit = rows[0]?.unit ?? '';
  const guessed = guess?.row === undefined ? [] : [{ x: guess.value, y: guess.row }];
  const ceilings = data.filter(({ ceiling }) => ceiling);
  const figures = [...data, ...guessed].map(({ x }) => x).filter((x) => x > 0);
  const least = Math.min(...figures);
  const most = Math.max(...figures, ...rows.flatMap((row) => [row.ceiling ?? 0, row.expected?.[1] ?? 0]));
  const log = most / least > 40;
  const start = log ? 10 ** Math.floor(Math.log10(least / 1.5)) : 0;
  const end = log ? most * 1.5 : most * 1.04;
  const decades = Array.from(
    { length: Math.log10(end / start) < 30 ? Math.log10(end / start) + 1 : 0 },
    (_, power) => start * 10 ** power,
  );
  const band = { y1: (d: { y: number }) => d.y - 0.15, y2: (d: { y: number }) => d.y + 0.15 };
  const label = (row: Row) =>
    row.value === null ? 'wrong data' : formatQuantity({ value: row.value, unit });

  return Plot.plot({
    width,
    // On a narrow page a title takes two lines.
    height: rows.length * (ROW_HEIGHT + (width < 450 ? 16 : 0)) + 40,
    marginLeft: 6,
    marginRight: 10,
    marginTop: 0,
    marginBottom: 40,
    style: STYLE,
    x: log
      ? {
          type: 'log',
          domain: [start, end],
          ticks: decades.filter((_, index) => decades.length * 60 < width || index % 2 === 1),
          label: 'Logarithmic scale',
          tickFormat: (value: number) => formatQuantity({ value, unit }),
          labelArrow: false,
        }
      : {
          domain: [0, end],
          ticks: width / 90,
          label: unitLabel(unit),
          tickFormat: formatNumber,
          labelArrow: false,
        },
    y: { axis: null, domain: [rows.length - 0.6, -0.6] },
    marks: [
      Plot.gridX({ stroke: 'var(--line)', strokeOpacity: 0.7, ticks: log ? decades : width / 90 }),
      log
        ? [
            Plot.ruleY(data, {
              y: 'y',
              x1: start,
              x2: 'x',
              stroke: 'colour',
              strokeOpacity: 0.35,
              strokeWidth: 2,
            }),
            Plot.dot(data, {
              x: 'x',
              y: 'y',
              r: 6,
              fill: 'colour',
              fillOpacity: (d: Row) => (d.provisional ? 0.4 : 1),
            }),
          ]
        : Plot.rect(data, {
            x1: 0,
            x2: 'x',
            ...band,
            rx: 3,
            fill: 'colour',
            fillOpacity: (d: Row) => (d.provisional || d.value === null ? 0.4 : 1),
          }),
      Plot.dot(
        data.flatMap(({ samples = [], y }) => samples.map((x) => ({ x, y }))),
        { x: 'x', y: 'y', r: 1.6, fill: 'var(--ink)', fillOpacity: 0.55, clip: true },
      ),
      Plot.ruleY(
        data.filter(({ expected }) => expected),
        {
          y: (d: { y: number }) => d.y + 0.26,
          x1: (d: Row) => d.expected?.[0],
          x2: (d: Row) => d.expected?.[1],
          stroke: 'var(--line-strong)',
          strokeWidth: 3,
        },
      ),
      Plot.ruleX(ceilings, {
        x: 'ceiling',
        y1: band.y1,
        y2: (d: { y: number }) => d.y + 0.32,
        ...CEILING,
      }),
      Plot.text(data, {
        x: start,
        y: 'y',
        dy: -14,
        textAnchor: 'start',
        text: (d: Row) => titleOf(d, rows),
        fill: 'var(--ink)',
        ...HALO,
        lineWidth: (width - 90) / 12.5,
        lineAnchor: 'bottom',
        lineHeight: 0.95,
      }),
      Plot.text(data, {
        x: end,
        y: 'y',
        dy: -18,
        textAnchor: 'end',
        text: label,
        fontWeight: 650,
        fill: (d: Row) => (d.value === null ? 'var(--fault)' : 'var(--ink)'),
        ...HALO,
      }),
      Plot.dot(guessed, { x: 'x', y: 'y', ...GUESS }),
    ].flat(),
  });
}

/** Rate against size, a line for each series. */
function curves(rows: Row[], width: number, guess?: Guess) {
  const data = rows.map((row) => ({
    ...row,
    x: Number(row.labels.size),
    y: row.value ?? NaN,
    colour: colourOf(row),
  }));
  const titles = unique(rows.map(({ title }) => title));
  const sizes = unique(data.map(({ x }) => x));
  const about = data[guess?.row ?? -1];
  const ceilings = unique(rows.flatMap(({ ceiling }) => ceiling ?? []));
  const every = Math.ceil((sizes.length * 62) / width);

  return Plot.plot({
    width,
    height: 280,
    marginLeft: 38,
    marginRight: 24,
    marginTop: 28,
    marginBottom: 42,
    style: STYLE,
    x: {
      type: 'log',
      ticks: sizes.filter((_, index) => index % every === 0),
      tickFormat: formatBytes,
      label: 'Size of each copy (logarithmic)',
      labelArrow: false,
    },
    y: {
      zero: true,
      nice: true,
      label: unitLabel(rows[0]?.unit ?? ''),
      tickFormat: formatNumber,
      labelArrow: false,
      ticks: 5,
    },
    marks: [
      Plot.gridY({ stroke: 'var(--line)', strokeOpacity: 0.7, ticks: 5 }),
      Plot.ruleY(ceilings, CEILING),
      Plot.ruleX(
        data.filter(({ expected }) => expected),
        {
          x: 'x',
          y1: (d: Row) => d.expected?.[0],
          y2: (d: Row) => d.expected?.[1],
          stroke: 'var(--line-strong)',
          strokeWidth: 3,
          strokeOpacity: 0.6,
        },
      ),
      ...titles.map((title, index) => {
        const series = data.filter((row) => row.title === title);
        return Plot.line(series, {
          x: 'x',
          y: 'y',
          stroke: series[0]?.colour,
          strokeWidth: 2.5,
          strokeDasharray: DASHES[index % DASHES.length],
        });
      }),
      Plot.dot(data, {
        x: 'x',
        y: 'y',
        r: 3.5,
        fill: 'colour',
        fillOpacity: (d: Row) => (d.provisional ? 0.4 : 1),
      }),
      Plot.dot(about && guess ? [{ x: about.x, y: guess.value }] : [], { x: 'x', y: 'y', ...GUESS }),
    ],
  });
}

export interface Figure {
  plot: Element;
  /** The lines of a sweep, for the legend. */
  series: { title: string; colour: string; dashes: string }[];
}

/** One figure for each unit among the rows. */
export function draw(rows: Row[], width: number, guess?: Guess): Figure[] {
  return unique(rows.map(({ unit }) => unit)).map((unit) => {
    const alike = rows.filter((row) => row.unit === unit);
    const row = alike.findIndex((other) => other === rows[guess?.row ?? -1]);
    const placed = guess && row >= 0 ? { ...guess, row } : undefined;
    const swept = isSweep(alike);
    const plot = (swept ? curves : bars)(alike, width, placed);
    // The figure as a whole is labelled, and its numbers are in a table. Plot's own labels would only be noise.
    plot.setAttribute('aria-hidden', 'true');
    const firsts = alike.filter(
      (row, index) => swept && alike.findIndex(({ title }) => title === row.title) === index,
    );
    return {
      plot,
      series: firsts.map((row, index) => ({
        title: row.title,
        colour: colourOf(row),
        dashes: DASHES[index % DASHES.length] ?? '',
      })),
    };
  });
}
