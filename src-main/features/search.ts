import { ascending, mean, range, shuffler } from 'd3-array';
import type { Estimate } from '../contract/performance.ts';
import type { SearchPlot, Selection } from '../contract/runs/features/selection.ts';
import type { SettingDeclarations, Settings } from '../contract/settings.ts';
import { withArticle } from '../contract/target.ts';
import { estimateText, figureText } from '../contract/wording.ts';
import type { Frame } from '../frames/frame.ts';
import { type FoldSpec, kFolds } from '../frames/folds.ts';
import type { Trial } from '../learners/trials.ts';
import { rankEvents } from '../metrics/scored.ts';
import { type Random, randomStream } from '../numerics/random.ts';
import { batches } from '../numerics/slices.ts';
import { namesOf, type SelectorContext, wrapperSettings } from './selectors/selector.ts';
import { pooled, unitOf, type Wrapper, wrapperOf } from './wrapper.ts';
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
    help: 'The AUC that a feature must add to be worth keeping, or the share of the log-loss or RMSE that it must save.',
    default: 0.0005,
    min: 0,
    max: 0.1,
  },
} as const satisfies SettingDeclarations;

export interface Candidate {
  /** The subset is ascending, and never empty. */
  subset: number[];
  score: number;
  /** This is the score, signed so that higher is better, less the price of the features. */
  fitness: number;
}

interface SearchSpace {
  featureCount: number;
  random: Random;
  evaluate(subsets: number[][]): Candidate[];
  /** Says that these may soon be evaluated. */
  foresee(subsets: number[][]): void;
}

/** Draws half of a few features, or about as many of a wide table as are likely to be wanted. */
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

const sorted = (subset: number[]): number[] => subset.toSorted(ascending);

function spaceOn(wrapper: Wrapper, folds: FoldSpec[], penalty: number, stream: number): SearchSpace {
  const { frame, metric, seed, trial } = wrapper;
  const known = new Map<string, number>();
  const unknownAmong = (subsets: number[][]): number[][] =>
    [...new Map(subsets.map(sorted).map((subset) => [subset.join(), subset]))].flatMap(([key, subset]) =>
      known.has(key) ? [] : [subset],
    );
  const trialsOf = (subsets: number[][]): Trial[] =>
    subsets.flatMap((subset) =>
      folds.map((fold) => ({ ...trial(subset, fold), metrics: [metric.name], reads: 'values' })),
    );
  return {
    featureCount: frame.columns.length,
    random: randomStream(seed, 'search', stream),
    foresee: (subsets) => wrapper.foresee(trialsOf(unknownAmong(subsets))),
    evaluate(subsets) {
      const unknown = unknownAmong(subsets);
      const values = Array.from(wrapper.evaluate(trialsOf(unknown)), ({ sides }) => sides[0].values[0]);
      batches(values, folds.length).forEach((own, index) => known.set(unknown[index].join(), mean(own) ?? 0));
      return subsets.map(sorted).map((subset) => {
        const score = known.get(subset.join()) ?? 0;
        return {
          subset,
          score,
          fitness: metric.direction * score - penalty * unitOf(metric, score) * subset.length,
        };
      });
    },
  };
}

/**
 * Runs a search scored by cross-validation, and again inside each outer fold, to see what its scores are worth.
 * `walk` yields where it stands after each step. The searches keep in step, so a cluster gets what all of them foresee at once.
 */
export function runSearch(
  stepName: string,
  stepCount: number,
  given: Frame,
  settings: Settings<typeof searchSettings>,
  context: SelectorContext,
  walk: (space: SearchSpace) => Generator<Candidate>,
): Selection {
  const { frame, notes } = sampleFrame(given, settings.events, context.seed);
  const wrapper = wrapperOf(context.design, frame, context);
  const { metric, seed } = wrapper;
  const outerFolds = settings.outer < 2 ? [] : kFolds(settings.outer, seed + 1);
  // A bad outer fold is refused before the search, and not after it.
  outerFolds.forEach(wrapper.foldOf);
  const plot: SearchPlot = { kind: 'search', step: stepName, score: metric.title, steps: [], outer: null };

  const walks = [{ kind: 'all' } as FoldSpec, ...outerFolds].map((within, pass) =>
    walk(spaceOn(wrapper, kFolds(settings.folds, seed, within), settings.penalty, pass)),
  );
  /** For each search, its best candidate so far after each step. */
  const leaders = walks.map((): Candidate[] => []);
  for (let step = 0; step < stepCount; step++) {
    context.report({ fraction: step / stepCount, message: `${stepName} ${step + 1} of ${stepCount}` });
    for (const [pass, found] of leaders.entries()) {
      const current = walks[pass].next().value as Candidate;
      const last = found.at(-1);
      const best = last && last.fitness >= current.fitness ? last : current;
      found.push(best);
      if (pass === 0)
        plot.steps.push({ size: current.subset.length, score: current.score, best: best.score });
    }
    context.show(() => plot);
  }

  const [whole, ...outer] = leaders;
  const winner = whole[stepCount - 1];
  const distinct = outer.map((found) => [...new Set(found)]);
  const trials = distinct.flatMap((own, index) =>
    own.map(({ subset }) => wrapper.trial(subset, outerFolds[index])),
  );
  const estimates = wrapper.heldOut(trials).map((events) => metric.estimate(rankEvents(events)));
  const estimateOf = new Map(distinct.flat().map((best, index) => [best, estimates[index]]));
  const checks = outer.map((found) =>
    found.map((best) => ({ claimed: best.score, heldOut: estimateOf.get(best) as Estimate })),
  );
  if (checks.length > 0) {
    const steps = range(stepCount);
    const heldOut = steps.map((step) => pooled(checks.map((check) => check[step].heldOut)));
    const claimed = steps.map((step) => mean(checks, (check) => check[step].claimed) ?? 0);
    const estimate = heldOut[steps.length - 1];
    plot.outer = { claimed, heldOut: heldOut.map(({ value }) => value), estimate };
    notes.push(
      `The search scored its set at ${withArticle(metric)} of ${figureText(winner.score)}. On events that it never saw, its sets reach ${estimateText(estimate)}.`,
    );
  }
  return { selected: namesOf(frame, winner.subset), plot, notes };
}
