// Auto's search for the best ensemble. How far it gets depends on the machine, but the design that it gives does not.
import { z } from 'zod';
import { type Design, designOf, type LearnerChoice, weightingOf } from '../design.ts';
import type { Estimate } from '../performance.ts';
import { modelInputs, routed, type Routing, withRouting } from '../routing.ts';
import type { SettingValues } from '../settings.ts';
import { lossIn } from '../target.ts';
import { estimateText } from '../wording.ts';
import { EVERY_TARGET, runKind } from './kind.ts';
import { trainingChoice } from './train.ts';

export const MAX_MODELS = 1000;

export const searchLimits = z.object({
  seconds: z.number().min(0).max(86_400).default(60),
  /** The most models to try. */
  trials: z.int().min(1).max(MAX_MODELS).default(MAX_MODELS),
});

/** With another target, each `auc` is of the `metric` that is named. It is of out-of-fold scores, which also chose the models and so flatter them a little. */
export const singleBdtSchema = z.object({
  /** These train it on all the training events. */
  settings: z.record(z.string(), z.union([z.number(), z.string(), z.array(z.number())])),
  metric: z.string().optional(),
  auc: z.number(),
  /** How much better the ensemble is, on the same events. */
  cost: z.object({ value: z.number(), error: z.number() }),
});
export type SingleBdt = z.infer<typeof singleBdtSchema>;

export function singleBdtText({ cost: { value, error }, metric = 'AUC', auc }: SingleBdt): string {
  const gap = `${estimateText({ value: Math.abs(value), error }, auc)} ${value < 0 === (metric === 'AUC') ? 'above' : 'below'}`;
  return `The best single BDT, which TMVA and XGBoost can read, has an out-of-fold ${metric} ${gap} the ensemble's.`;
}

/** The best that has been found so far. */
export interface Standing {
  /** A member's seed is its model's place among those tried. */
  design: Design<'blend'>;
  /** Every BDT takes all of these, and another member may take only some. */
  features: string[];
  metric?: string;
  auc: Estimate;
  /** The number of events behind that figure. */
  events: number;
  singleBdt: SingleBdt | null;
}

export interface TriedModel extends LearnerChoice {
  features: number;
  /** It is null for a model that was given up before its last fold. */
  auc: number | null;
}

export interface PortfolioPoint {
  /** Since the search began. */
  seconds: number;
  tried?: TriedModel;
  /** It is there only where it has changed. */
  standing?: Standing;
}

export const standingOf = (points: readonly PortfolioPoint[]): Standing | undefined =>
  points.findLast(({ standing }) => standing)?.standing;

export const triedOf = (points: readonly PortfolioPoint[]): TriedModel[] =>
  points.flatMap(({ tried }) => tried ?? []);

export interface PortfolioInput extends z.output<typeof searchLimits> {
  selected?: string[];
  /** Every model has these settings. */
  shared: SettingValues;
  routing?: Routing;
}

/** Its result is all of its live points. */
export const portfolio = runKind<{ points: PortfolioPoint[] }, PortfolioPoint>()({
  version: 1,
  title: 'Trying models',
  targets: EVERY_TARGET,
  options: searchLimits.extend({
    /** A selector kept these of the ticked features. They are preferred, unless the others add to them. */
    selected: z.array(z.string()).min(1).optional(),
  }),
  request: (analysis, options) => {
    const choice = trainingChoice(analysis);
    const { signals = 'auto' } = choice.settings;
    const input: PortfolioInput = {
      ...options,
      shared:
        analysis.target?.kind === 'values' ? lossIn(choice.settings) : signals === 'auto' ? {} : { signals },
    };
    const { category, parameter } = analysis;
    if (category ?? parameter) {
      input.routing = { category, parameter };
      input.selected &&= withRouting(analysis, input.selected);
    }
    return {
      input,
      parts: ['train'],
      columns: modelInputs(analysis),
      weights: weightingOf(routed(analysis, designOf(choice))),
    };
  },
});
