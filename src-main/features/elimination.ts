import { greatest, range, sum } from 'd3-array';
import type { EliminationPlot, EliminationStep } from '../contract/runs/features/selection.ts';
import { quantilesOf } from '../contract/target.ts';
import { selectColumns } from '../frames/frame.ts';
import type { FoldSpec } from '../frames/folds.ts';
import type { Outcome, Trial } from '../learners/trials.ts';
import type { Scored } from '../metrics/scored.ts';
import { gainShares, permutationLosses } from './importance.ts';
import { namesOf, type SelectorContext } from './selectors/selector.ts';
import { meanEstimate, type Wrapper } from './wrapper.ts';

/** From here down, features go one at a time. */
const FEW = 25;

export interface Curve {
  steps: (EliminationStep & { folds: Scored[] })[];
  best: Curve['steps'][number];
  /** This is the smallest size that comes within one standard error of the best. */
  withinError: number;
}

/** A path holds the features that are left in one fold, which are ranked by a model fitted to its training rows alone. */
interface Path {
  fold: FoldSpec;
  columns: number[];
  /** The last to go is first. */
  dropped: number[];
  /** This is the fit to the present columns, once it has been made. */
  outcome?: Outcome;
}

/** Fits, in one batch, the paths whose columns have changed. */
function outcomesOf({ evaluate, trial }: Wrapper, paths: Path[], sides: Trial['sides']): Outcome[] {
  const due = paths.filter(({ outcome }) => !outcome);
  for (const outcome of evaluate(due.map(({ columns, fold }) => ({ ...trial(columns, fold), sides }))))
    due[outcome.index].outcome = outcome;
  return paths.flatMap(({ outcome }) => outcome ?? []);
}

/** Gives each path's columns, the most important first. */
function rankings(wrapper: Wrapper, paths: Path[]): number[][] {
  const { frame, foldOf, seed, metric, trial } = wrapper;
  return outcomesOf(wrapper, paths, []).map(({ classifier }, index) => {
    const { columns, fold } = paths[index];
    const singly = columns.map((_, position) => [position]);
    const context = { seed, metric: metric.name, report: () => undefined };
    const worth =
      gainShares(classifier, columns.length) ??
      permutationLosses(
        classifier,
        selectColumns(frame, columns),
        foldOf(fold).train,
        singly,
        context,
        quantilesOf(trial(columns, fold).design),
      ).map(({ value }) => value);
    return range(columns.length)
      .sort((a, b) => worth[b] - worth[a])
      .map((position) => columns[position]);
  });
}

function shrink(wrapper: Wrapper, paths: Path[], size: number): void {
  const larger = paths.filter(({ columns }) => columns.length > size);
  rankings(wrapper, larger).forEach((ranked, index) => {
    const path = larger[index];
    const kept = new Set(ranked.slice(0, size));
    path.dropped.unshift(...ranked.slice(size));
    path.columns = path.columns.filter((column) => kept.has(column));
    path.outcome = undefined;
  });
}

/** Gives the sizes to try, from all the candidates down. `step` is the share dropped each round while many are left. */
export function sizesFrom(count: number, step: number): number[] {
  const sizes: number[] = [];
  for (let size = count; size > 0;) {
    sizes.push(size);
    size = size > FEW ? Math.max(FEW, Math.floor(size * (1 - step))) : size - 1;
  }
  return sizes;
}

function curvePlot(steps: EliminationStep[], marks: EliminationPlot['marks']): EliminationPlot {
  return { kind: 'elimination', steps: steps.map(({ size, auc }) => ({ size, auc })), marks };
}

/** A fit costs about as much as this many more features, whatever its size. */
const cost = (sizes: number[]): number => sum(sizes, (size) => size + 10);

/** Gives the metric at each size. Each fold ranks for itself, so that its held-out events never choose the features scored on them. */
export function eliminationCurve(
  wrapper: Wrapper,
  folds: { fold: FoldSpec; candidates: number[] }[],
  sizes: number[],
  { report, show }: Pick<SelectorContext, 'report' | 'show'>,
): Curve {
  const paths = folds.map(({ fold, candidates }): Path => ({ fold, columns: candidates, dropped: [] }));
  const steps: Curve['steps'] = [];
  for (const [round, size] of sizes.entries()) {
    report({ fraction: cost(sizes.slice(0, round)) / cost(sizes), message: `${size} features` });
    shrink(wrapper, paths, size);
    const scored = outcomesOf(wrapper, paths, ['heldOut']).map(({ sides }) => sides[0].events);
    steps.push({ size, auc: meanEstimate(wrapper.metric, scored), folds: scored });
    show(() => curvePlot(steps, null));
  }
  const { direction } = wrapper.metric;
  const best = greatest(steps.toReversed(), ({ auc }) => direction * auc.value) ?? steps[0];
  const bar = direction * best.auc.value - best.auc.error;
  return {
    steps,
    best,
    withinError: (steps.findLast(({ auc }) => direction * auc.value >= bar) ?? best).size,
  };
}

/** Eliminates on all the rows, through the curve's sizes down to the chosen one, and ranks what is left. */
export function eliminate(
  wrapper: Wrapper,
  candidates: number[],
  { steps, best, withinError }: Curve,
  chosen: number,
  report: SelectorContext['report'],
): { left: number[]; plot: Required<EliminationPlot> } {
  const sizes = steps.map(({ size }) => size).filter((size) => size >= chosen);
  const path: Path = { fold: { kind: 'all' }, columns: candidates, dropped: [] };
  for (const [round, size] of sizes.entries()) {
    report({ fraction: cost(sizes.slice(0, round)) / cost(sizes), message: 'Eliminating on all folds' });
    shrink(wrapper, [path], size);
  }
  const [left] = rankings(wrapper, [path]);
  const order = namesOf(wrapper.frame, [...left, ...path.dropped]);
  return { left, plot: { ...curvePlot(steps, { best: best.size, withinError, chosen }), order } };
}
