import { quantileSorted } from 'd3-array';
import { gather } from '../../kernels/gather.ts';
import { correlation } from '../../numerics/correlation.ts';
import type { Rows } from '../../numerics/rows.ts';
import { thinRows } from '../../frames/sampling.ts';
import type { Events } from '../../selection/events.ts';
import { sortedAt } from '../../frames/axis.ts';
import { sampledRows } from '../profile.ts';
import { selectionOf } from '../../selection/selection.ts';
import { weightHint } from '../../selection/names.ts';

const UNLABELLED_ROWS = 5000;
/** The middle half of a correction's values are within this factor of 1. */
const MAX_FACTOR = 2;
/** This correlation is with the event weight, within a class. */
const MIN_CORRELATION = 0.8;
/** Weights that normalise the classes differ in size by this much, where a tagger has one range for both. */
const MIN_SIZE_RATIO = 3;
/** No tagger's output stays under this, as a weight that scales to a luminosity does. */
const MAX_SMALL_WEIGHT = 0.1;

/** A correction stays near 1. A probability may pile up there too, but it reaches far down and never above. */
function isNearOne(sorted: number[]): boolean {
  const [least, lower, upper, most] = [0, 0.25, 0.75, 1].map(
    (share) => quantileSorted(sorted, share) as number,
  );
  return lower >= 1 / MAX_FACTOR && upper <= MAX_FACTOR && (most > 1 || least >= 1 / MAX_FACTOR);
}

function normalises(classes: number[][]): boolean {
  const sizes = classes.map((values) => values.map(Math.abs));
  const largest = sizes.map((own) => Math.max(...own));
  return (
    sizes.some((own) => own.every((size) => size === own[0])) ||
    Math.max(...largest) > MIN_SIZE_RATIO * Math.min(...largest) ||
    Math.max(...largest) < MAX_SMALL_WEIGHT
  );
}

/** Takes columns, each with a name that hints at a weight, and gives the names that the values bear out. */
export async function weightLike(events: Events, hinted: ReadonlyMap<string, string>): Promise<Set<string>> {
  if (hinted.size === 0) return new Set();
  const selection = await selectionOf(events);
  const { signal, background } = await sampledRows(selection);
  const labelled = [signal, background].filter(({ length }) => length > 0);
  const rows = labelled.length > 0 ? labelled : [thinRows(await selection.rows('shown'), UNLABELLED_ROWS)];
  const names = [...hinted.values()];
  const verdicts = await events.mapFeatures([...hinted.keys()], (values, index) => {
    const classes = rows.map((own) => [...sortedAt(values, own)]).filter(({ length }) => length > 0);
    const followsWeight = (own: Rows): boolean =>
      correlation(gather(values, own), gather(selection.weights, own)) >= MIN_CORRELATION;
    return (
      classes.every(isNearOne) ||
      (weightHint(names[index]) === 'weight' && (normalises(classes) || rows.some(followsWeight)))
    );
  });
  return new Set(names.filter((_, index) => verdicts[index]));
}
