// The cells in which a class's margins are to be distributed alike.
import { range } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import { CLASS_OF_LABEL } from '../../contract/flat.ts';
import { equalCountEdges, slicesOf } from '../../frames/cells.ts';
import { classSums } from '../../frames/classes.ts';
import { gather } from '../../kernels/gather.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';
import { effectiveCount } from '../../statistics/scores.ts';

/** Rounds take turns among grids that are offset by a part of a cell, so that no edge leaves a step in the score. */
const OFFSETS = 4;
/** By the number of variables: the most slices along each, and the effective events that a cell should have. */
const RESOLUTIONS = [
  { slices: 40, events: 400 },
  { slices: 10, events: 200 },
];
const MIN_SLICES = 3;
const MIN_EVENTS = 50;

/** One class's cells run from `first` up to `end`. */
export interface ClassCells {
  label: number;
  first: number;
  end: number;
  /** The effective events in a typical one. */
  size: number;
}

export interface Grid {
  /** For each offset, each event's cell. Cell 0 holds the events that need not be flat, or that lack a value. */
  cells: Uint16Array[];
  classes: ClassCells[];
  count: number;
}

export function gridOf(
  events: { labels: Uint8Array; weights: Float64Array },
  variables: { name: string; values: Float32Array }[],
  labels: number[],
): Grid {
  const { length } = events.labels;
  const grid: Grid = { cells: range(OFFSETS).map(() => new Uint16Array(length)), classes: [], count: 1 };
  const resolution = RESOLUTIONS[variables.length - 1];
  for (const label of labels) {
    const own = variables.reduce(
      (rows, { values }) => filterRows(rows, (row) => !Number.isNaN(values[row])),
      filterRows(allRows(length), (row) => events.labels[row] === label),
    );
    const { weight, weightSquared } = classSums(events, own)[label];
    const effective = effectiveCount(Math.max(weight, 0), weightSquared);
    if (effective < MIN_EVENTS)
      throw new InputError(
        `A flat score needs at least ${MIN_EVENTS} effective ${CLASS_OF_LABEL[label]} training events with a value of ` +
          `${variables.map(({ name }) => name).join(' and ')}, and there are ${Math.floor(effective)}.`,
      );
    const affordable = Math.floor((effective / resolution.events) ** (1 / variables.length));
    const slices = Math.max(MIN_SLICES, Math.min(resolution.slices, affordable));
    const fine = variables.map(({ name, values }) => {
      const present = gather(values, own);
      if (present.every((value) => value === present[0]))
        throw new InputError(
          `${name} has one value in all the ${CLASS_OF_LABEL[label]}, so any score is flat in it.`,
        );
      return slicesOf(present, equalCountEdges(present, slices * OFFSETS));
    });
    const first = grid.count;
    grid.cells.forEach((cells, offset) => {
      for (let at = 0; at < own.length; at++) {
        let cell = 0;
        for (const steps of fine) cell = cell * (slices + 1) + Math.floor((steps[at] + offset) / OFFSETS);
        cells[own[at]] = first + cell;
      }
    });
    grid.count += (slices + 1) ** variables.length;
    grid.classes.push({ label, first, end: grid.count, size: effective / slices ** variables.length });
  }
  return grid;
}
