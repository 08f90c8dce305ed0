import { greatest, range, sum } from 'd3-array';
import type { Classifier } from '../contract/model/classifier.ts';
import type { EliminationPlot, EliminationStep } from '../contract/runs/features/selection.ts';
import { selectColumns } from '../frames/frame.ts';
import type { Scored } from '../metrics/scored.ts';
import type { Fold } from '../frames/folds.ts';
import type { Rows } from '../numerics/rows.ts';
import { scoreRows } from '../validation/cross-validate.ts';
import { gainShares, permutationLosses } from './importance.ts';
import type { SelectorContext } from './selectors/selector.ts';
import { fitSubset, meanAuc, type Trials } from './trial.ts';

/** From here down, features go one at a time. */
const FEW = 25;

export interface Curve {
  steps: (EliminationStep & { folds: Scored[] })[];
  best: Curve['steps'][number];
}

/** The features that are left on one set of rows, which are ranked by a model fitted to those rows alone. */
class Survivors {
  columns: number[];
  /** The last to go is first. */
  readonly dropped: number[] = [];
  #classifier: Classifier | null = null;
  readonly #trials: Trials;
  readonly #rows: Rows;

  constructor(trials: Trials, rows: Rows, columns: number[]) {
    this.columns = columns;
    this.#trials = trials;
    this.#rows = rows;
  }

  get classifier(): Classifier {
    return (this.#classifier ??= fitSubset(this.#trials, this.columns, this.#rows));
  }

  /** Most important first. */
  ranked(): number[] {
    const { columns, classifier } = this;
    const { frame, seed } = this.#trials;
    const singly = columns.map((_, position) => [position]);
    const context = { seed, report: () => undefined };
    const worth =
      gainShares(classifier, columns.length) ??
      permutationLosses(classifier, selectColumns(frame, columns), this.#rows, singly, context).map(
        ({ value }) => value,
      );
    return range(columns.length)
      .sort((a, b) => worth[b] - worth[a])
      .map((position) => columns[position]);
  }

  shrinkTo(size: number): void {
    if (this.columns.length <= size) return;
    const ranked = this.ranked();
    this.dropped.unshift(...ranked.slice(size));
    const kept = new Set(ranked.slice(0, size));
    this.columns = this.columns.filter((column) => kept.has(column));
    this.#classifier = null;
  }
}

/** The sizes to try, from all the candidates down. `step` is the share dropped each round while many are left. */
export function sizesFrom(count: number, step: number): number[] {
  const sizes: number[] = [];
  for (let size = count; size > 0;) {
    sizes.push(size);
    size = size > FEW ? Math.max(FEW, Math.floor(size * (1 - step))) : size - 1;
  }
  return sizes;
}

export function curvePlot(steps: EliminationStep[], marks: EliminationPlot['marks']): EliminationPlot {
  return { kind: 'elimination', steps: steps.map(({ size, auc }) => ({ size, auc })), marks };
}

/** A fit costs about as much as this many more features, whatever its size. */
const cost = (sizes: number[]): number => sum(sizes, (size) => size + 10);

/** The AUC at each size. Each fold ranks for itself, so that its held-out events never choose the features scored on them. */
export function eliminationCurve(
  trials: Trials,
  folds: (Fold & { candidates: number[] })[],
  sizes: number[],
  { report, show }: Pick<SelectorContext, 'report' | 'show'>,
): Curve {
  const paths = folds.map((fold) => new Survivors(trials, fold.train, fold.candidates));
  const steps: Curve['steps'] = [];
  for (const [round, size] of sizes.entries()) {
    report({ fraction: cost(sizes.slice(0, round)) / cost(sizes), message: `${size} features` });
    const scored = paths.map((path, index) => {
      path.shrinkTo(size);
      return scoreRows(path.classifier, selectColumns(trials.frame, path.columns), folds[index].heldOut);
    });
    steps.push({ size, auc: meanAuc(scored), folds: scored });
    show(() => curvePlot(steps, null));
  }
  return { steps, best: greatest(steps.toReversed(), ({ auc }) => auc.value) ?? steps[0] };
}

export function smallestWithinError({ steps, best }: Curve): number {
  return (steps.findLast(({ auc }) => auc.value >= best.auc.value - best.auc.error) ?? best).size;
}

/** Eliminates on `rows` through the given sizes, and ranks what is left, and then what went. */
export function eliminate(
  trials: Trials,
  rows: Rows,
  candidates: number[],
  sizes: number[],
  report: SelectorContext['report'],
): { left: number[]; dropped: number[] } {
  const path = new Survivors(trials, rows, candidates);
  for (const [round, size] of sizes.entries()) {
    report({ fraction: cost(sizes.slice(0, round)) / cost(sizes), message: 'Eliminating on all folds' });
    path.shrinkTo(size);
  }
  return { left: path.ranked(), dropped: path.dropped };
}
