import * as Plot from '@observablehq/plot';
import { at, unique } from '../../../labs/basics/lists';
import { formatBytes, formatNumber, unitLabel } from '../../../labs/basics/units';
import type { Row } from '../../state/live-run';
import type { Guess } from './guess';
import { CEILING, colourOf, EXPECTED, GRID, GUESS, opacityOf, STYLE } from './plot-style';

const DASHES = ['', '6 3', '2 3', '8 3 2 3'];
const TICK_WIDTH = 62;

export interface Series {
  title: string;
  colour: string;
  dashes: string;
}

/** Rows with one title are one series, in the colour of the first. */
export function seriesOf(rows: Row[]): Series[] {
  const firsts = rows.filter((row) => rows.find(({ title }) => title === row.title) === row);
  return firsts.map((row, index) => ({
    title: row.title,
    colour: colourOf(row),
    dashes: at(DASHES, index % DASHES.length),
  }));
}

/** Rate against size, a line for each series. */
export function sweepPlot(rows: Row[], width: number, guess?: Guess) {
  const data = rows.map((row) => ({
    ...row,
    x: Number(row.labels.size),
    y: row.value ?? NaN,
    colour: colourOf(row),
  }));
  const sizes = unique(data.map(({ x }) => x));
  const guessed = data[guess?.row ?? -1];
  const ceilings = unique(rows.flatMap(({ ceiling }) => ceiling ?? []));
  const sizesPerTick = Math.ceil((sizes.length * TICK_WIDTH) / width);

  const withExpected = data.filter(({ expected }) => expected);
  const expectedRanges = Plot.ruleX(withExpected, {
    x: 'x',
    y1: (row: Row) => row.expected?.[0],
    y2: (row: Row) => row.expected?.[1],
    ...EXPECTED,
    strokeOpacity: 0.6,
  });
  const lines = seriesOf(rows).map(({ title, colour, dashes }) => {
    const points = data.filter((row) => row.title === title);
    return Plot.line(points, { x: 'x', y: 'y', stroke: colour, strokeWidth: 2.5, strokeDasharray: dashes });
  });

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
      ticks: sizes.filter((_, index) => index % sizesPerTick === 0),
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
      Plot.gridY({ ...GRID, ticks: 5 }),
      Plot.ruleY(ceilings, CEILING),
      expectedRanges,
      ...lines,
      Plot.dot(data, { x: 'x', y: 'y', r: 3.5, fill: 'colour', fillOpacity: opacityOf }),
      Plot.dot(guessed && guess ? [{ x: guessed.x, y: guess.value }] : [], { x: 'x', y: 'y', ...GUESS }),
    ],
  });
}
