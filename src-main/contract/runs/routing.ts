// Runs that show what a model gains by its categories, and what it loses by serving a whole scan.
import { type Design, findNode } from '../design.ts';
import { InputError } from '../errors.ts';
import { hasPhysicalYields, yieldsPart } from '../evaluation.ts';
import type { Estimate } from '../performance.ts';
import { valueText } from '../routing.ts';
import { foldCountSchema } from './cross-validate.ts';
import { EVERY_TARGET, runKind } from './kind.ts';
import { ofModel, onOwnEvents, study } from './studies.ts';
import { designToFit } from './train.ts';
import { inWindow, withWindowColumn } from './window.ts';

export interface CategoryFigures {
  name: string;
  /** By class. */
  events: number[];
  /** It is null where a class has no events. The gain is the improvement on the single model, event by event. */
  values: Record<'own' | 'single' | 'gain', Estimate> | null;
}

export interface CategoryComparison {
  /** The expression whose values they are. */
  title: string;
  /** The title of the target's main metric, which the figures are of. */
  metric: string;
  part: 'train' | 'test';
  /** Each category, and last all the events. */
  figures: CategoryFigures[];
}

function nodeOf<K extends 'category' | 'parameter'>(design: Design, kind: K): Design<K> {
  const node = findNode(design, kind);
  if (!node) throw new InputError(`This model has no ${kind}. Train one with --${kind}.`);
  return node;
}

/** The single model is the one that would be trained without categories. A plain column of them is among its features. */
const categories = runKind<CategoryComparison>()({
  ...study,
  version: 1,
  lane: undefined,
  title: 'Comparing with a single model',
  targets: EVERY_TARGET,
  options: ofModel,
  request(analysis, _, [model]) {
    const design = designToFit(analysis, undefined, model);
    return onOwnEvents(analysis, { design, column: nodeOf(design, 'category').column });
  },
});

export interface ScanFigures {
  auc: Estimate;
  /** That of a binned fit. It is null without physical weights or expected yields, or where the window lacks a class. */
  significance: Estimate | null;
}

/** Every figure is of out-of-fold scores, with all events scored at this value. */
export interface ScanPoint {
  value: number;
  /** The training events of the signal. */
  events: number;
  /** Each is null where there are too few events for it. */
  all: ScanFigures | null;
  /** A model trained on this value's signal alone. */
  single: ScanFigures | null;
  /** A model trained without this value. Its `change` is its AUC less the single model's, event by event. The ends have none. */
  leftOut: (ScanFigures & { change: Estimate | null }) | null;
}

/** A value interpolates badly if leaving it out loses more than this many errors of AUC. */
const SIGMAS = 3;

export function interpolationText(name: string, points: ScanPoint[]): string {
  const checked = points.flatMap(({ value, leftOut }) =>
    leftOut?.change ? { at: value, ...leftOut.change } : [],
  );
  if (checked.length === 0) return 'Interpolation was not checked, as that needs a value between two others.';
  const poor = checked.filter(({ value, error }) => value < -SIGMAS * error).map(({ at }) => valueText(at));
  return poor.length === 0
    ? `No value that was left out scores more than ${SIGMAS} errors below a model trained on it alone.`
    : `Left out, ${name} = ${poor.join(', ')} scores more than ${SIGMAS} errors below a model trained on it alone. Simulate more values near there.`;
}

const scan = runKind<{ name: string; points: ScanPoint[] }, ScanPoint>()({
  ...study,
  version: 1,
  lane: undefined,
  title: 'Scanning the parameter',
  options: ofModel.extend({ folds: foldCountSchema.default(3) }),
  adjust: withWindowColumn,
  request(analysis, { folds }, [model]) {
    const design = designToFit(analysis, undefined, model);
    const { name, input } = nodeOf(design, 'parameter');
    const { systematic } = analysis.evaluation;
    const evaluation = hasPhysicalYields(analysis)
      ? { ...yieldsPart(analysis.evaluation), systematic }
      : null;
    return {
      ...inWindow(analysis, onOwnEvents(analysis, { design, parameter: { name, input }, folds, evaluation })),
      byProcess: true,
    };
  },
});

export const routingRuns = { categories, scan };
