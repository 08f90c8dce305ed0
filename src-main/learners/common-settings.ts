import { DEFAULT_MEMBERS } from '../contract/design.ts';
import type { SettingDeclarations, Settings } from '../contract/settings.ts';
import type { Learner } from './learner.ts';

const PREPROCESSING = 'Preprocessing';
const IMBALANCE = 'Imbalance and noise';
const ENSEMBLE = 'Ensemble';

/** Every learner has these settings besides its own. `designOf` and `fit.ts` act on them, so no learner need know of them. */
export const commonSettings = {
  impute: {
    type: 'choice',
    group: PREPROCESSING,
    label: 'Missing values',
    help: 'What replaces a missing value. "flagged" is the median, with one more input that says it was missing.',
    default: 'none',
    choices: ['none', 'flagged', 'median', 'mean'],
  },
  scaling: {
    type: 'choice',
    group: PREPROCESSING,
    label: 'Scaling',
    help: 'Standardising gives each feature mean 0 and variance 1. Gaussianising also tames its tails.',
    default: 'none',
    choices: ['none', 'standardise', 'gaussianise'],
  },
  rotation: {
    type: 'choice',
    group: PREPROCESSING,
    label: 'Rotation',
    help: 'Removes linear correlations, or keeps only the leading principal components.',
    default: 'none',
    choices: ['none', 'decorrelate', 'pca'],
  },
  variance: {
    type: 'number',
    group: PREPROCESSING,
    label: 'Variance kept',
    help: 'With PCA, the share of the variance that the components kept must explain.',
    default: 0.99,
    min: 0.01,
    max: 1,
  },
  balance: {
    type: 'choice',
    group: IMBALANCE,
    target: 'classes',
    label: 'Class balance',
    help: 'Gives the classes equal weight, or also equal numbers by dropping events, or leaves them as they are.',
    default: 'weight',
    choices: ['weight', 'downsample', 'none'],
  },
  signals: {
    type: 'choice',
    group: IMBALANCE,
    target: 'binary',
    label: 'Signal samples',
    help: 'Whether signal samples train with their physical weights, or each with the same total. "auto" is equal unless they are summed.',
    default: 'auto',
    choices: ['auto', 'physical', 'equal'],
  },
  filter: {
    type: 'choice',
    group: IMBALANCE,
    target: 'binary',
    label: 'Label filter',
    help: 'Drops the training events that most, or all, of three other learners take for the other class.',
    default: 'none',
    choices: ['none', 'majority', 'consensus'],
  },
  ensemble: {
    type: 'choice',
    group: ENSEMBLE,
    label: 'Ensemble',
    help: 'Averages models of down-sampled majorities or of cross-validation folds. "kfold" scores each event with the member that never saw it.',
    default: 'none',
    choices: ['none', 'downsampled', 'cv', 'kfold'],
  },
  members: {
    type: 'integer',
    group: ENSEMBLE,
    label: 'Members',
    help: 'The number of models in the ensemble.',
    default: DEFAULT_MEMBERS,
    min: 2,
    max: 100,
  },
} as const satisfies SettingDeclarations;

export type CommonSettings = Settings<typeof commonSettings>;

/** A learner that needs scaling gets it, and imputation, by default, and cannot go without either. */
export function withCommonSettings(learner: Learner): Learner {
  const { impute, scaling } = commonSettings;
  const needed = learner.scaling && {
    impute: { ...impute, default: 'flagged', choices: impute.choices.slice(1) },
    scaling: { ...scaling, default: learner.scaling, choices: scaling.choices.slice(1) },
  };
  return { ...learner, settings: { ...learner.settings, ...commonSettings, ...needed } };
}
