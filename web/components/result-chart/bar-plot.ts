import * as Plot from '@observablehq/plot';
import { range } from '../../../labs/basics/lists';
import { formatNumber, formatQuantity, unitLabel } from '../../../labs/basics/units';
import { titleOf } from '../../../labs/result/describe';
import type { Row } from '../../state/live-run';
import type { Guess } from './guess';
import { CEILING, colourOf, EXPECTED, GRID, GUESS, opacityOf, PALE, STYLE } from './plot-style';

const ROW_HEIGHT = 50;
/** Where the largest figure is more than this many times the smallest, the axis is logarithmic. */
const WIDEST_LINEAR_SPAN = 40;
const HALO = { stroke: 'var(--card)', strokeWidth: 4 };

/** A row with its length and its index from the top. */
type Bar = Row & { x: number; y: number; colour: string };

interface Axis {
  logarithmic: boolean;
  start: number;
  end: number;
  scale: Plot.ScaleOptions;
  gridTicks: number | number[];
}

/** An edge that lies this share of a row below the middle of a bar. */
const below = (share: number) => (bar: Bar) => bar.y + share;

function linearAxis(most: number, unit: string, width: number): Axis {
  const end = most * 1.04;
  const ticks = width / 90;
  return {
    logarithmic: false,
    start: 0,
    end,
    scale: { domain: [0, end], ticks, label: unitLabel(unit), tickFormat: formatNumber, labelArrow: false },
    gridTicks: ticks,
  };
}

function logarithmicAxis(least: number, most: number, unit: string, width: number): Axis {
  const start = 10 ** Math.floor(Math.log10(least / 1.5));
  const end = most * 1.5;
  const span = Math.log10(end / start);
  const decades = range(span < 30 ? span + 1 : 0).map((power) => start * 10 ** power);
  const allFit = decades.length * 60 < width;
  return {
    logarithmic: true,
    start,
    end,
    scale: {
      type: 'log',
      domain: [start, end],
      ticks: decades.filter((_, index) => allFit || index % 2 === 1),
      label: 'Logarithmic scale',
      tickFormat: (value: number) => formatQuantity({ value, unit }),
      labelArrow: false,
    },
    gridTicks: decades,
  };
}

/** The axis takes in the figures, and the rows' ceilings and expected ranges too. */
function axisFor(rows: Row[], figures: number[], width: number): Axis {
  const unit = rows[0]?.unit ?? '';
  const positive = figures.filter((figure) => figure > 0);
  const least = Math.min(...positive);
  const most = Math.max(...positive, ...rows.flatMap((row) => [row.ceiling ?? 0, row.expected?.[1] ?? 0]));
  if (most / least > WIDEST_LINEAR_SPAN) return logarithmicAxis(least, most, unit, width);
  return linearAxis(most, unit, width);
}

function rectangles(bars: Bar[]) {
  return Plot.rect(bars, {
    x1: 0,
    x2: 'x',
    y1: below(-0.15),
    y2: below(0.15),
    rx: 3,
    fill: 'colour',
    fillOpacity: (bar: Bar) => (bar.value === null ? PALE : opacityOf(bar)),
  });
}

/** A logarithmic axis has no zero for a bar to start from. */
function dotsOnStems(bars: Bar[], { start }: Axis) {
  return [
    Plot.ruleY(bars, { y: 'y', x1: start, x2: 'x', stroke: 'colour', strokeOpacity: 0.35, strokeWidth: 2 }),
    Plot.dot(bars, { x: 'x', y: 'y', r: 6, fill: 'colour', fillOpacity: opacityOf }),
  ];
}

function sampleDots(bars: Bar[]) {
  const points = bars.flatMap(({ samples = [], y }) => samples.map((x) => ({ x, y })));
  return Plot.dot(points, { x: 'x', y: 'y', r: 1.6, fill: 'var(--ink)', fillOpacity: 0.55, clip: true });
}

function expectedRanges(bars: Bar[]) {
  const withExpected = bars.filter(({ expected }) => expected);
  return Plot.ruleY(withExpected, {
    y: below(0.26),
    x1: (bar: Bar) => bar.expected?.[0],
    x2: (bar: Bar) => bar.expected?.[1],
    ...EXPECTED,
  });
}

function ceilings(bars: Bar[]) {
  const withCeiling = bars.filter(({ ceiling }) => ceiling);
  return Plot.ruleX(withCeiling, { x: 'ceiling', y1: below(-0.15), y2: below(0.32), ...CEILING });
}

function titles(bars: Bar[], { start }: Axis, width: number) {
  return Plot.text(bars, {
    x: start,
    y: 'y',
    dy: -14,
    textAnchor: 'start',
    text: (bar: Bar) => titleOf(bar, bars),
    fill: 'var(--ink)',
    ...HALO,
    lineWidth: (width - 90) / 12.5,
    lineAnchor: 'bottom',
    lineHeight: 0.95,
  });
}

function valueLabels(bars: Bar[], { end }: Axis) {
  return Plot.text(bars, {
    x: end,
    y: 'y',
    dy: -18,
    textAnchor: 'end',
    text: ({ value, unit }: Bar) => (value === null ? 'wrong data' : formatQuantity({ value, unit })),
    fontWeight: 650,
    fill: ({ value }: Bar) => (value === null ? 'var(--fault)' : 'var(--ink)'),
    ...HALO,
  });
}

/** Bars from zero; or, where the figures span too much for that, dots on a logarithmic axis. The rows share a unit. */
export function barPlot(rows: Row[], width: number, guess?: Guess) {
  const bars = rows.map((row, y) => ({
    ...row,
    y,
    x: row.value ?? row.apparent ?? 0,
    colour: colourOf(row),
  }));
  const guessed = guess?.row === undefined ? [] : [{ x: guess.value, y: guess.row }];
  const figures = [...bars, ...guessed].map(({ x }) => x);
  const axis = axisFor(rows, figures, width);
  // On a narrow page a title takes two lines.
  const rowHeight = width < 450 ? ROW_HEIGHT + 16 : ROW_HEIGHT;

  return Plot.plot({
    width,
    height: rows.length * rowHeight + 40,
    marginLeft: 6,
    marginRight: 10,
    marginTop: 0,
    marginBottom: 40,
    style: STYLE,
    x: axis.scale,
    y: { axis: null, domain: [rows.length - 0.6, -0.6] },
    marks: [
      Plot.gridX({ ...GRID, ticks: axis.gridTicks }),
      axis.logarithmic ? dotsOnStems(bars, axis) : rectangles(bars),
      sampleDots(bars),
      expectedRanges(bars),
      ceilings(bars),
      titles(bars, axis, width),
      valueLabels(bars, axis),
      Plot.dot(guessed, { x: 'x', y: 'y', ...GUESS }),
    ],
  });
}
