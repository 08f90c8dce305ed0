import { z } from 'zod';
import { type Analysis, analysisSchema, chosenFeatures } from '../../analysis.ts';
import { InputError } from '../../errors.ts';
import type { Estimate } from '../../performance.ts';
import { weightingOf } from '../../design.ts';
import { EVERY_TARGET, runKind } from '../kind.ts';
import { designToFit } from '../train.ts';
import { QUICK_LEARNER } from './selection.ts';

export interface Importance {
  /** The greatest loss first. */
  features: {
    name: string;
    /** Its share of the gain of all the model's splits. Null for a model without trees. */
    gain: Estimate | null;
    /** The AUC lost on events that were not trained on, when its values are shuffled among them. */
    permutation: Estimate;
  }[];
  /** Correlated features, which cover for each other unless they are shuffled as one. */
  groups: { features: string[]; permutation: Estimate }[];
}

export const importance = runKind<Importance>()({
  version: 2,
  title: 'Importances',
  targets: EVERY_TARGET,
  options: z.object({ model: z.string() }),
  uses: ({ model }) => [model],
  basis: ({ model }) => model,
  request: (analysis, _, [model]) => {
    const design = designToFit(analysis, undefined, model);
    return { input: { design }, parts: ['train'], columns: analysis.features, weights: weightingOf(design) };
  },
});

export interface FeatureSet {
  name: string;
  features: string[];
}

export interface ComparedSet extends FeatureSet {
  auc: Estimate;
  /** How much better it is than the first set, on the same events. */
  change: Estimate;
}

/** The first of a set's features that is no longer one. Such a set cannot be compared. */
export const lostFeature = ({ features }: FeatureSet, analysis: Analysis): string | undefined =>
  features.find((feature) => !analysis.features.includes(feature));

/** The chosen features against every named set and all the features, or else against themselves `without` one. */
export const compareSets = runKind<ComparedSet[]>()({
  version: 2,
  title: 'Comparing feature sets',
  targets: EVERY_TARGET,
  options: z.object({
    learner: z.string().default(QUICK_LEARNER),
    without: z.string().optional(),
    /** In place of the analysis's, for the command line. The first is the one compared against. */
    sets: analysisSchema.shape.featureSets.unwrap().min(1).optional(),
  }),
  request: (analysis, { learner, without, sets: given }) => {
    const chosen = chosenFeatures(analysis);
    const all =
      chosen.length < analysis.features.length ? [{ name: 'All features', features: analysis.features }] : [];
    const others =
      without === undefined
        ? [...analysis.featureSets.filter((set) => lostFeature(set, analysis) === undefined), ...all]
        : [{ name: `Without ${without}`, features: chosen.filter((name) => name !== without) }];
    const sets: FeatureSet[] = given ?? [{ name: 'Ticked', features: chosen }, ...others];
    for (const set of sets) {
      const lost = lostFeature(set, analysis);
      if (lost !== undefined)
        throw new InputError(`The set "${set.name}" has ${lost}, which is no longer a feature.`);
    }
    const used = new Set(sets.flatMap(({ features }) => features));
    const design = designToFit(analysis, learner);
    return {
      input: { sets, design },
      parts: ['train'],
      columns: analysis.features.filter((name) => used.has(name)),
      weights: weightingOf(design),
    };
  },
});
