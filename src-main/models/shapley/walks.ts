// Any model's Shapley values can be estimated by walks (Štrumbelj and Kononenko, 2014). A walk turns a reference event into
// the event, one feature at a time, and credits each with its step in the margin. So the credits always add up.
import { range, shuffler, sum } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import type { Classifier, Reference } from '../../contract/model/classifier.ts';
import { type Frame, memoryColumn, memoryFrame } from '../../frames/frame.ts';
import { thinRows } from '../../frames/sampling.ts';
import { gather } from '../../kernels/gather.ts';
import { randomStream } from '../../numerics/random.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import { batches } from '../../numerics/slices.ts';
import { margins } from '../score.ts';
import { emptyExplanation, type Explanation } from './explanation.ts';
import { referenceFrame } from './reference.ts';

/** A walk scores as many events as there are features, so its memory goes as their square. */
const MAX_FEATURES = 5000;
const VALUES_PER_CALL = 1 << 21;

export interface Sampling {
  reference?: Reference;
  /** They come in pairs, so an odd number is rounded up. */
  walks: number;
}

interface Walk {
  /** The reference event's features, margin and weight. */
  from: number[];
  margin: number;
  weight: number;
  /** The step at which each feature changes. */
  turns: number[];
}

/** All events take the same walks, so that a value depends on its event alone. The second of a pair reverses the first. */
function walksFrom(classifier: Classifier, reference: Reference, walks: number): Walk[] {
  const features = reference.columns.length;
  const drawn = thinRows(allRows(reference.weights.length), walks + (walks % 2));
  const pairs = drawn.length >> 1;
  // One class follows the other, and a pair has an event of each.
  const rows = new Uint32Array(2 * pairs).map((_, walk) => drawn[(walk % 2) * pairs + (walk >> 1)]);
  const frame = referenceFrame(reference, rows);
  const orders = range(pairs).map((pair) => shuffler(randomStream(0, 'walk', pair))(range(features)));
  return Array.from(margins(classifier, frame), (margin, walk) => ({
    from: frame.columns.map((column) => column.values()[walk]),
    margin,
    weight: frame.weights[walk],
    turns: orders[walk >> 1].map((turn) => (walk % 2 ? features - 1 - turn : turn)),
  }));
}

/** Gives each walk's margins: a run of the events for each step, from the reference event to their own. */
function walkTo(
  classifier: Classifier,
  events: Float32Array[],
  ends: Float64Array,
  walks: Walk[],
): Float64Array[] {
  const count = ends.length;
  const between = (events.length - 1) * count;
  const columns = events.map((values, feature) => {
    const column = new Float32Array(walks.length * between);
    if (between > 0) column.set(values);
    for (let filled = count; filled < column.length; filled *= 2) column.copyWithin(filled, 0, filled);
    walks.forEach(({ from, turns }, walk) =>
      column.fill(from[feature], walk * between, walk * between + turns[feature] * count),
    );
    return memoryColumn('', column);
  });
  // Scoring reads no keys or weights.
  const bare = { keys: new Uint32Array(), weights: new Float64Array() };
  const found = between > 0 ? margins(classifier, memoryFrame(columns, bare)) : new Float64Array();
  return walks.map(({ margin }, walk) => {
    const path = new Float64Array(between + 2 * count).fill(margin, 0, count);
    path.set(found.subarray(walk * between, (walk + 1) * between), count);
    path.set(ends, count + between);
    return path;
  });
}

/** The errors come from the spread of the pairs, and so hold the chance in the reference events as well as in the orders. */
function average(
  walks: Walk[],
  paths: Float64Array[],
  feature: number,
  values: Float64Array,
  errors: Float64Array,
): void {
  const count = values.length;
  const pulls = new Float64Array(count);
  const addSteps = (walk: number, sums: Float64Array, less?: Float64Array): void => {
    const [{ weight, turns }, path] = [walks[walk], paths[walk]];
    for (let event = 0, at = turns[feature] * count; event < count; event++, at++)
      sums[event] += weight * (path[at + count] - path[at] - (less ? less[event] : 0));
  };
  for (let walk = 0; walk < walks.length; walk++) addSteps(walk, values);
  const pairs = walks.length / 2;
  for (let walk = 0; walk < walks.length; walk += 2) {
    addSteps(walk, pulls.fill(0), values);
    addSteps(walk + 1, pulls, values);
    for (let event = 0; event < count; event++) errors[event] += pulls[event] ** 2;
  }
  for (let event = 0; event < count; event++)
    errors[event] = Math.sqrt((errors[event] * pairs) / (pairs - 1));
}

export function explainByWalks(
  classifier: Classifier,
  frame: Frame,
  rows: Rows,
  sampling: Sampling,
): Explanation {
  const features = frame.columns.length;
  if (features > MAX_FEATURES)
    throw new InputError(`Only trees can be explained with over ${MAX_FEATURES} features.`);
  const { reference, walks: count } = sampling;
  if (!reference) throw new Error('The model has no reference events.');
  const walks = walksFrom(classifier, reference, count);
  const explanation = emptyExplanation(
    features,
    rows.length,
    sum(walks, (it) => it.weight * it.margin),
  );
  const ends = margins(classifier, frame, rows);
  const inputs = frame.columns.map((column) => gather(column.values(), rows));
  const walksPerCall = Math.ceil(VALUES_PER_CALL / features ** 2);
  const eventsPerCall = Math.ceil(walksPerCall / walks.length);
  for (let start = 0; start < rows.length; start += eventsPerCall) {
    const own = <T extends Float32Array | Float64Array>(column: T): T =>
      column.subarray(start, start + eventsPerCall) as T;
    const paths = batches(walks, walksPerCall).flatMap((some) =>
      walkTo(classifier, inputs.map(own), own(ends), some),
    );
    for (let feature = 0; feature < features; feature++)
      average(walks, paths, feature, own(explanation.values[feature]), own(explanation.errors[feature]));
  }
  return explanation;
}
