// The models that a search tries: first a fixed list, and then variations of those that do best.
import type { LearnerChoice } from '../../contract/design.ts';
import type { Axis } from '../../contract/runs/tune.ts';
import type { SettingValues } from '../../contract/settings.ts';
import { findLearner } from '../../learners/index.ts';
import { boostingSeconds } from '../../learners/trees/boosting.ts';
import type { Random } from '../../numerics/random.ts';
import { spaceOf } from '../tuning/space.ts';
import type { Size } from './plan.ts';

/** For the learners that can be cut short, the setting that limits their rounds. */
export const ROUNDS_SETTING: Partial<Record<string, string>> = { bdt: 'trees', mlp: 'epochs' };

/** From this many events on, noise matters less than detail. */
const MANY_EVENTS = 30_000;
/** The SVM's time grows with the square of the events, and its model holds them. */
const MAX_SVM_EVENTS = 6000;
const SLOWEST_RATE = 0.05;
const MAX_TREES = 1000;
const REDRAWN_SHARE = 0.4;

const twoDigits = (value: number): number => Number(value.toPrecision(2));

/** The trees times the rate at which a BDT is best grows with the root of the events, and it must get there in time. */
function boostingRate(size: Size, depth: number, budget: number): number {
  const trees = budget / 3 / boostingSeconds(size, { trees: 1, depth, patience: 0 });
  const rate = (0.12 * Math.sqrt(size.rows)) / Math.min(trees, MAX_TREES);
  return twoDigits(Math.min(Math.max(rate, SLOWEST_RATE), 0.5));
}

/** More events outweigh the penalties of a network. */
const penaltyScale = ({ rows }: Size): number => Math.min(Math.sqrt(MANY_EVENTS / rows), 1);

/** The first two are a BDT and a network that suit most tables of this size. `budget` is in seconds of one core. */
export function openingModels(size: Size, budget: number): LearnerChoice[] {
  const [isLarge, scale] = [size.rows > MANY_EVENTS, penaltyScale(size)];
  const depth = isLarge ? 9 : 6;
  const bdt = (settings: SettingValues): LearnerChoice => ({
    learner: 'bdt',
    settings: {
      depth,
      rate: boostingRate(size, depth, budget),
      ...(isLarge && { l2: 20, colsample: 1 }),
      ...settings,
    },
  });
  const mlp = (layers: number[], sparsity: number, dropout: number, more?: SettingValues): LearnerChoice => ({
    learner: 'mlp',
    settings: {
      activation: 'silu',
      layers,
      sparsity: twoDigits(sparsity * scale),
      dropout: Number((dropout * scale ** 2).toFixed(2)),
      ...more,
    },
  });
  const narrow = isLarge ? [64, 64, 64, 64] : [64, 64, 64];
  const wide = [128, 128, 128];
  return [
    bdt({ cuts: isLarge ? 4 : 3 }),
    mlp(narrow, 0.03, 0.1),
    mlp(wide, 0.04, 0.1),
    bdt({ depth: depth - 2, cuts: 2, colsample: 0.5 }),
    { learner: 'logistic', settings: {} },
    mlp(narrow, 0.08, 0.15, { rate: 0.01, patience: 30 }),
    bdt({}),
    mlp([64, 64], 0.02, 0.05, { scaling: 'standardise' }),
    ...(size.rows <= MAX_SVM_EVENTS ? [{ learner: 'svm', settings: {} }] : []),
    bdt({ depth: depth + 2, cuts: 1, l2: 5 }),
    mlp([32, 32], 0, 0, { rotation: 'decorrelate', scaling: 'standardise' }),
  ];
}

const log = (low: number, high: number): Axis => ({ low, high, scale: 'log' });

function axesOf(learner: string, size: Size, budget: number): Record<string, Axis> {
  const scale = penaltyScale(size);
  const rate = boostingRate(size, 6, budget);
  if (learner === 'bdt')
    return {
      depth: { low: 3, high: 10, scale: 'linear' },
      rate: log(0.6 * rate, 1.5 * rate),
      cuts: { values: [0, 1, 1, 2, 3, 4, 8] },
      colsample: { low: 0.2, high: 1, scale: 'linear' },
      subsample: { low: 0.6, high: 1, scale: 'linear' },
      l2: log(0.1, 30),
      curvature: log(0.05, 10),
    };
  if (learner !== 'mlp') return {};
  return {
    layers: { values: ['32', '64,64', '32,32,32', '64,64,64', '64,64,64,64', '128,128', '128,128,128'] },
    activation: { values: ['silu', 'silu', 'relu'] },
    rate: log(0.002, 0.02),
    sparsity: log(0.01 * scale, 0.13 * scale),
    dropout: { low: 0, high: 0.3 * scale ** 2, scale: 'linear' },
    decay: log(0.01, 1),
    patience: { values: [15, 30] },
    scaling: { values: ['gaussianise', 'gaussianise', 'standardise'] },
    rotation: { values: ['none', 'none', 'none', 'decorrelate'] },
  };
}

/** Draws some of a model's settings anew. If that is none of them, it differs by its seed, which also helps an ensemble. */
export function variationOf(
  { learner, settings }: LearnerChoice,
  size: Size,
  budget: number,
  random: Random,
): LearnerChoice {
  const drawn = spaceOf(findLearner(learner).settings, axesOf(learner, size, budget), false)
    .filter(() => random() < REDRAWN_SHARE)
    .map(({ name, valueAt }) => [name, valueAt(random())]);
  const kept = Object.entries(settings).filter(([name]) => name !== ROUNDS_SETTING[learner]);
  return { learner, settings: Object.fromEntries([...kept, ...drawn]) };
}
