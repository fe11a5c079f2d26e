// The entry to the charts. Plot is large, so this module is loaded on first use.
import { unique } from '../../../labs/basics/lists';
import { isSweep } from '../../../labs/result/describe';
import type { Row } from '../../state/live-run';
import type { Guess } from './guess';
import { barPlot } from './bar-plot';
import { seriesOf, sweepPlot, type Series } from './sweep-plot';

export interface Figure {
  plot: Element;
  /** The lines of a sweep, for the legend. */
  series: Series[];
}

function figureOf(rows: Row[], width: number, guess?: Guess): Figure {
  if (isSweep(rows)) return { plot: sweepPlot(rows, width, guess), series: seriesOf(rows) };
  return { plot: barPlot(rows, width, guess), series: [] };
}

/** One figure for each unit among the rows. */
export function draw(rows: Row[], width: number, guess?: Guess): Figure[] {
  const guessedRow = rows[guess?.row ?? -1];
  return unique(rows.map(({ unit }) => unit)).map((unit) => {
    const rowsOfUnit = rows.filter((row) => row.unit === unit);
    const index = rowsOfUnit.findIndex((row) => row === guessedRow);
    const figure = figureOf(rowsOfUnit, width, guess && index >= 0 ? { ...guess, row: index } : undefined);
    // The figure as a whole is labelled, and its numbers are in a table. Plot's own labels would only be noise.
    figure.plot.setAttribute('aria-hidden', 'true');
    return figure;
  });
}
