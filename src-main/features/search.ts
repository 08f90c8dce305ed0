import { mean, range, shuffler } from 'd3-array';
import type { Estimate } from '../contract/performance.ts';
import { stageOf } from '../contract/progress.ts';
import type { SearchPlot, SearchStep, Selection } from '../contract/runs/features/selection.ts';
import type { SettingDeclarations, Settings } from '../contract/settings.ts';
import type { Frame } from '../frames/frame.ts';
import { auc, aucEstimate } from '../metrics/auc.ts';
import { type Random, randomStream } from '../numerics/random.ts';
import { allRows, type Rows } from '../numerics/rows.ts';
import { validationFolds } from '../validation/cross-validate.ts';
import { namesOf, type SelectorContext, wrapperSettings } from './selectors/selector.ts';
import { pooled, type Trials, trySubset } from './trial.ts';
import { sampleFrame } from '../frames/sampling.ts';

export const searchSettings = {
  ...wrapperSettings({ events: 10_000, folds: 3 }),
  outer: {
    type: 'integer',
    label: 'Outer folds',
    help: 'The search is repeated without each of these, to show how far it overfits. Below 2 skips that.',
    default: 3,
    min: 0,
    max: 20,
  },
  penalty: {
    type: 'number',
    label: 'Price of a feature',
    help: 'The AUC that a feature must add to be worth keeping.',
    default: 0.0005,
    min: 0,
    max: 0.1,
  },
} as const satisfies SettingDeclarations;

export interface Candidate {
  /** Ascending, and never empty. */
  subset: number[];
  auc: number;
  /** The AUC less the price of its features. */
  fitness: number;
}

export interface SearchSpace {
  featureCount: number;
  random: Random;
  evaluate(subset: number[]): Candidate;
}

export interface Strategy {
  /** What one step is called. */
  step: string;
  stepCount: number;
  /** Yields where it stands after each step. */
  walk(space: SearchSpace): Iterable<Candidate>;
}

/** Half of a few features, or about as many of a wide table as are likely to be wanted. */
export function randomSubset({ featureCount, random }: SearchSpace): number[] {
  return shuffler(random)(range(featureCount)).slice(0, Math.min(Math.ceil(featureCount / 2), 16));
}

/** Adds a feature, removes one, or swaps one for another, with equal chances, so that width alone never makes a set grow. */
export function mutate(subset: number[], { featureCount, random }: SearchSpace): number[] {
  const anyOf = (items: number[]): number => items[Math.floor(random() * items.length)];
  const outside = range(featureCount).filter((column) => !subset.includes(column));
  const move = random();
  const added = outside.length > 0 && (move < 2 / 3 || subset.length === 1) ? [anyOf(outside)] : [];
  const removed =
    (added.length === 0 || move > 1 / 3) && subset.length + added.length > 1 ? anyOf(subset) : -1;
  return [...subset.filter((column) => column !== removed), ...added];
}

type SearchSettings = Settings<typeof searchSettings>;

function spaceOn(
  trials: Trials,
  rows: Rows,
  { folds: count, penalty }: SearchSettings,
  stream: number,
): SearchSpace {
  const folds = validationFolds(trials.frame, rows, count, trials.seed);
  const known = new Map<string, Candidate>();
  return {
    featureCount: trials.frame.columns.length,
    random: randomStream(trials.seed, 'search', stream),
    evaluate: (given) => {
      const subset = given.toSorted((a, b) => a - b);
      const score =
        known.get(subset.join())?.auc ?? mean(folds, (fold) => auc(trySubset(trials, subset, fold))) ?? 0;
      const candidate = { subset, auc: score, fitness: score - penalty * subset.length };
      known.set(subset.join(), candidate);
      return candidate;
    },
  };
}

/** Runs a search scored by cross-validation, and then again inside each outer fold, to see what its scores are worth. */
export function runSearch(
  strategy: Strategy,
  given: Frame,
  settings: SearchSettings,
  context: SelectorContext,
): Selection {
  const { frame, notes } = sampleFrame(given, settings.events, context.seed);
  const trials = { frame, model: context.model, seed: context.seed };
  const rows = allRows(frame.rowCount);
  const outerFolds = settings.outer < 2 ? [] : validationFolds(frame, rows, settings.outer, context.seed + 1);
  const plot: SearchPlot = { kind: 'search', step: strategy.step, score: 'AUC', steps: [], outer: null };

  /** The best candidate so far, after each step. */
  const leaders = (within: Rows, pass: number, onStep?: (step: SearchStep) => void): Candidate[] => {
    const report = stageOf(
      context.report,
      pass,
      outerFolds.length + 1,
      pass ? `Outer fold ${pass}` : 'Searching',
    );
    const found: Candidate[] = [];
    for (const current of strategy.walk(spaceOn(trials, within, settings, pass))) {
      const last = found.at(-1);
      const best = last && last.fitness >= current.fitness ? last : current;
      report({ fraction: found.push(best) / strategy.stepCount });
      onStep?.({ size: current.subset.length, score: current.auc, best: best.auc });
      context.show(() => plot);
    }
    return found;
  };

  const winner = leaders(rows, 0, (step) => plot.steps.push(step))[strategy.stepCount - 1];
  const checks = outerFolds.map((fold, index) => {
    const found = leaders(fold.train, index + 1);
    let heldOut: Estimate;
    return found.map((best, step) => {
      if (best !== found[step - 1]) heldOut = aucEstimate(trySubset(trials, best.subset, fold));
      return { claimed: best.auc, heldOut };
    });
  });
  if (checks.length > 0) {
    const steps = range(strategy.stepCount);
    const heldOut = steps.map((step) => pooled(checks.map((check) => check[step].heldOut)));
    const claimed = steps.map((step) => mean(checks, (check) => check[step].claimed) ?? 0);
    const estimate = heldOut[steps.length - 1];
    plot.outer = { claimed, heldOut: heldOut.map(({ value }) => value), estimate };
    notes.push(
      `The search scored its set at an AUC of ${winner.auc.toFixed(4)}. On events that it never saw, its sets reach ${estimate.value.toFixed(4)} ± ${estimate.error.toFixed(4)}.`,
    );
  }
  return { selected: namesOf(frame, winner.subset), plot, notes };
}
