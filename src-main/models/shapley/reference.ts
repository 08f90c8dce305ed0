// A Shapley value compares an event with others. Trees know those by their covers, and other models keep some of them.
import { groups, mean, rollup, sort, sum } from 'd3-array';
import { type Classifier, membersOf, type Reference, WALKS } from '../../contract/model/classifier.ts';
import { type Frame, memoryColumn, memoryFrame, selectColumns } from '../../frames/frame.ts';
import { sampleByClass } from '../../frames/sampling.ts';
import { allRows } from '../../numerics/rows.ts';
import { coveredBy, hasCovers } from '../covers.ts';
import { preprocess } from '../steps.ts';
import { isLinear, isPlainTrees, mapMembers, partsOf } from './parts.ts';

/** It takes many events to cover a tree's leaves. */
export const COVERING_EVENTS = 4096;

const lacksCovers = (classifier: Classifier): boolean =>
  partsOf(classifier).some((part) => isPlainTrees(part) && !part.predictor.trees.every(hasCovers));

function lacksEvents(classifier: Classifier): boolean {
  if (classifier.reference || isPlainTrees(classifier)) return false;
  return !isLinear(classifier) || membersOf(classifier).some(lacksEvents);
}

/** Whether it needs `withReference` before it can be explained. */
export const lacksReference = (classifier: Classifier): boolean =>
  lacksCovers(classifier) || lacksEvents(classifier);

/** The events were drawn by the size of their weights. */
const signOf = (weight: number): 1 | -1 => (weight < 0 ? -1 : 1);

function withCovers(classifier: Classifier, frame: Frame): Classifier {
  if (!lacksCovers(classifier)) return classifier;
  if (!isPlainTrees(classifier))
    return mapMembers(classifier, (it, inputs) =>
      withCovers(it, inputs ? selectColumns(frame, inputs) : frame),
    );
  const { steps = [], predictor } = classifier;
  const rows = sampleByClass(frame, Math.min(COVERING_EVENTS, 2 * frame.rowCount));
  const [inputs, weights] = [
    preprocess(steps, frame, rows),
    Float64Array.from(rows, (row) => signOf(frame.weights[row])),
  ];
  const trees = predictor.trees.map((tree) => (hasCovers(tree) ? tree : coveredBy(tree, inputs, weights)));
  return { ...classifier, predictor: { ...predictor, trees } };
}

/** So many events share each value of a reference. */
const SHARING = 4;

/**
 * Model files are passed around, and must not hold anyone's events. So each value that few of the events have gives way
 * to the mean of itself and its nearest, which is microaggregation (Defays and Nanopoulos, 1993).
 */
function blurred(values: number[]): Map<number, number> {
  const counts = rollup(values, (same) => same.length, Number);
  const rare = sort(values.filter((value) => (counts.get(value) ?? 0) < SHARING));
  const size = rare.length / Math.max(Math.floor(rare.length / SHARING), 1);
  const pools = groups(rare, (_, rank) => Math.floor(rank / size)).map(([, pool]) => pool);
  return new Map(pools.flatMap((pool) => pool.map((value) => [value, mean(pool) as number] as const)));
}

function drawnFrom(frame: Frame): Reference {
  const rows = [...sampleByClass(frame, WALKS.most)];
  const columns = frame.columns.map((column) => {
    const values = column.values();
    const standIns = blurred([...new Set(rows)].map((row) => values[row]).filter(Number.isFinite));
    // Nine digits tell any two floats apart.
    return rows.map((row) =>
      Number.isFinite(values[row]) ? Number((standIns.get(values[row]) ?? values[row]).toPrecision(9)) : null,
    );
  });
  return { columns, weights: rows.map((row) => signOf(frame.weights[row])) };
}

/** Gives the classifier with whatever covers and reference events it lacks, from a frame of its features. */
export function withReference(classifier: Classifier, frame: Frame): Classifier {
  const covered = withCovers(classifier, frame);
  return lacksEvents(covered) ? { ...covered, reference: drawnFrom(frame) } : covered;
}

/** Below this share of their size, signed weights have cancelled too far to give a mean. */
const LEAST_NET_SHARE = 0.25;

/** Gives these of the events, with weights that sum to 1. */
export function referenceFrame({ columns, weights }: Reference, rows = allRows(weights.length)): Frame {
  const signed = Float64Array.from(rows, (row) => weights[row]);
  const usable = sum(signed) >= LEAST_NET_SHARE * rows.length ? signed : signed.fill(1);
  const total = sum(usable);
  return memoryFrame(
    columns.map((values) =>
      memoryColumn(
        '',
        Float32Array.from(rows, (row) => values[row] ?? NaN),
      ),
    ),
    { weights: usable.map((weight) => weight / total) },
  );
}
