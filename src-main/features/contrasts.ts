// Measures of one or two features compare two classes. Any other target is put to them as a few such comparisons.
import { range } from 'd3-array';
import { figureText } from '../contract/wording.ts';
import { hasBothClasses } from '../frames/classes.ts';
import { targetKind, type TrainingSet } from '../frames/frame.ts';
import { thinRows } from '../frames/sampling.ts';
import { gather } from '../kernels/gather.ts';
import { balancedSet } from '../learners/balance.ts';
import { InputError } from '../contract/errors.ts';
import { weightedQuantiles } from '../numerics/quantiles.ts';

export interface Contrast extends TrainingSet {
  /** What it compares. Two classes need no title. */
  title?: string;
}

const QUARTILES = [0.25, 0.5, 0.75];
const MAX_SORTED = 100_000;

function splitsOf({
  frame: { target, labels },
  rows,
  weights,
}: TrainingSet): { title: string; labels: Uint8Array }[] {
  if (target.kind === 'classes') {
    return range(target.count).map((label) => ({
      title: `${target.names?.[label] ?? label} against the rest`,
      labels: labels.map((own) => Number(own === label)),
    }));
  }
  const some = thinRows(rows, MAX_SORTED);
  const edges = weightedQuantiles(gather(target.values, some), gather(weights, some), QUARTILES);
  // Where most events share the greatest value, nothing lies above any quartile.
  const isTop = rows.every((row) => target.values[row] <= edges[0]);
  return [...new Set(edges)].map((edge) => ({
    title: `target ${isTop ? 'below' : 'above'} ${figureText(edge)}`,
    labels: labels.map((_, row) => Number(isTop ? target.values[row] < edge : target.values[row] > edge)),
  }));
}

/** Each class against the rest, or the target above each quartile against that below. Both sides are balanced. */
export function contrastsOf(training: TrainingSet): Contrast[] {
  if (targetKind(training.frame) === 'binary') return [training];
  const { rows, weights } = training;
  const contrasts = splitsOf(training).flatMap(({ title, labels }) => {
    const frame = { ...training.frame, target: { kind: 'classes', count: 2 } as const, labels, weights };
    return hasBothClasses(frame, rows) ? { ...balancedSet(frame, rows), title } : [];
  });
  if (contrasts.length === 0)
    throw new InputError('The target varies too little in these events to judge features by.');
  return contrasts;
}
