// AdaBoost (Freund and Schapire, 1997) and its real form (Friedman, Hastie and Tibshirani, 2000). An event's boosted
// weight is its Hessian, and that weight signed by its class is its gradient.
import type { SettingDeclarations } from '../../contract/settings.ts';
import { MAX_BINS } from '../../kernels/binning.ts';
import type { GrownTree } from '../../kernels/trees.ts';
import type { Learner } from '../learner.ts';
import { exponential } from '../objectives/exponential.ts';
import { type Booster, boostingSeconds, fitBoosted } from './boosting.ts';
import { ifNegativeWeights } from './growing.ts';
import { treeSetting } from './settings.ts';

const settings = {
  variant: {
    type: 'choice',
    label: 'Variant',
    help: 'In real AdaBoost each leaf gives its own log-odds. In discrete, each tree casts one vote, and a rate of 0.5 suits.',
    default: 'real',
    choices: ['real', 'discrete'],
  },
  trees: treeSetting('trees', 400, { low: 50, high: 1000, scale: 'log' }),
  depth: treeSetting('depth', 3, { low: 1, high: 6, scale: 'linear' }),
  rate: treeSetting('rate', 0.1, { low: 0.03, high: 1, scale: 'log' }),
  subsample: treeSetting('subsample', 1),
  colsample: treeSetting('colsample', 1),
  patience: treeSetting('patience', 0),
  leaf: treeSetting('leaf', 1),
  share: treeSetting('share', 0),
  bins: treeSetting('bins', MAX_BINS),
} satisfies SettingDeclarations;

/** Each leaf votes for its majority, with the log-odds that the tree is right. */
function discreteStep({ feature, gain, sumGradients, sumHessians }: GrownTree, rate: number): Float32Array {
  let wrong = 0;
  for (let node = 0; node < feature.length; node++) {
    if (feature[node] < 0) wrong += (sumHessians[node] - Math.abs(sumGradients[node])) / 2;
  }
  const error = Math.max(wrong / sumHessians[0], 1e-6);
  const say = rate * Math.log((1 - error) / error);
  return gain.map((_, node) => say * Math.sign(sumGradients[node]));
}

/** An average event of each class is added to every leaf, so that a pure one stays finite. */
function realStep(
  { gain, sumGradients, sumHessians }: GrownTree,
  rate: number,
  events: number,
): Float32Array {
  const prior = (2 * sumHessians[0]) / events;
  return gain.map((_, node) => 2 * rate * Math.atanh(sumGradients[node] / (sumHessians[node] + prior)));
}

export const adaboost: Learner<typeof settings> = {
  name: 'adaboost',
  title: 'AdaBoost',
  summary: 'The classic BDT of particle physics. Each tree dwells on the mistakes so far.',
  settings,
  targets: ['binary', 'multiclass'],
  againstRest: true,
  seconds: boostingSeconds,
  fit(training, chosen, context) {
    const { variant, depth, subsample, rate, leaf, share } = chosen;
    const booster: Booster = {
      schedule: chosen,
      objective: exponential,
      limits: { criterion: 'gini', depth, subsample, minSamplesLeaf: leaf, minHessianFraction: share },
      step: (tree) =>
        variant === 'real' ? realStep(tree, rate, training.rows.length) : discreteStep(tree, rate),
    };
    const fitted = fitBoosted(booster, training, context);
    const note = 'AdaBoost diverges with negative weights, so it used their absolute values.';
    return { ...fitted, notes: [...(fitted.notes ?? []), ...ifNegativeWeights(training, note)] };
  },
};
