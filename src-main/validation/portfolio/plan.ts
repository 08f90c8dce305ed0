// How a search shares out its time. The figures are rough, as a fit that runs late is cut short anyway.
import { min } from 'd3-array';

export interface Size {
  rows: number;
  features: number;
}

export interface Plan {
  /** Models see only this many of the events, where there is no time for all. */
  events?: number;
  folds: number;
  /** Every model is tried on this many of the folds, and only the ensemble's members go on to the others. */
  judgedFolds: number;
}

/** A BDT and a network take about this long together on one core, for each value of each event. */
const PAIR_SECONDS_A_VALUE = 1.5e-6;
/** The search is to have time for this many such pairs on every fold that is judged. */
const MIN_PAIRS = 3;
/** So many effective events of the rarer class tell models apart well enough. */
const ENOUGH_JUDGED = 15_000;
const MIN_EVENTS = 20_000;

/** Threads share one fit, and do not quite add up. */
export const coreSeconds = (seconds: number, threads: number): number => seconds * threads ** 0.7;

export const pairSeconds = ({ rows, features }: Size): number =>
  PAIR_SECONDS_A_VALUE * rows * (features + 10);

/** `budget` is in seconds of one core, and `rarer` counts the effective events of the rarer class. */
export function planOf(size: Size, budget: number, rarer: number): Plan {
  const pairs = budget / pairSeconds(size);
  // A fit that is cut short learns more from many events, so they are thinned only where two thirds of it would be cut.
  const affordable = Math.max(Math.round(3 * pairs * size.rows), MIN_EVENTS);
  const rows = Math.min(size.rows, affordable);
  const telling = Math.min(rarer, rows / 2);
  const judgedOf = (folds: number): number =>
    min([folds, Math.floor(pairs / MIN_PAIRS), Math.ceil((folds * ENOUGH_JUDGED) / telling)]) || 1;
  // Where not every fold can be fitted, smaller ones leave each fit more events.
  const folds = judgedOf(5) === 5 ? 5 : telling > 16 * ENOUGH_JUDGED ? 16 : 8;
  return { ...(rows < size.rows && { events: rows }), folds, judgedFolds: judgedOf(folds) };
}
