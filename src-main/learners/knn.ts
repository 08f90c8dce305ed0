import { InputError } from '../contract/errors.ts';
import type { Neighbours, NeighbourValues } from '../contract/model/predictors.ts';
import type { SettingDeclarations } from '../contract/settings.ts';
import { byRow, gather } from '../kernels/gather.ts';
import type { Rows } from '../numerics/rows.ts';
import { pack } from '../models/predictors.ts';
import type { Learner, TrainingSet } from './learner.ts';
import { chosenObjective, lossSettings } from './objectives/index.ts';
import { fitLocally } from './objectives/local.ts';
import { truthsOf } from './objectives/objective.ts';
import { shuffled } from '../frames/sampling.ts';

/** About half of one neighbour's vote. */
const PRIOR = 0.25;
/** Keeps the model's file, which holds every event, well within its limit. */
const MAX_VALUES = 60e6;

const settings = {
  k: {
    type: 'integer',
    label: 'Neighbours',
    help: 'How many of the nearest training events vote. More give a smoother boundary.',
    default: 40,
    min: 1,
    max: 10_000,
    search: { low: 5, high: 200, scale: 'log' },
  },
  events: {
    type: 'integer',
    label: 'Most events',
    help: 'The model holds this many training events at most. Its size and its scoring time grow with them.',
    default: 100_000,
    min: 100,
    max: 10_000_000,
  },
  ...lossSettings,
} satisfies SettingDeclarations;

function stored(
  { frame, rows }: TrainingSet,
  k: number,
  seed: number,
): { order: Rows; k: number; points: string } {
  // Of equally near points the first win, and in a file's own order those could all be of one class.
  const order = shuffled(frame, rows, seed);
  const columns = frame.columns.map((column) => column.values());
  return { order, k: Math.min(k, rows.length), points: pack(byRow(columns, order)) };
}

function voting(training: TrainingSet, k: number, seed: number): Neighbours {
  const { order, ...kept } = stored(training, k, seed);
  const votes = Float32Array.from(
    order,
    (row) => (2 * training.frame.labels[row] - 1) * training.weights[row],
  );
  return { kind: 'neighbours', ...kept, prior: PRIOR, votes: pack(votes) };
}

function averaging(
  training: TrainingSet,
  k: number,
  seed: number,
  quantiles: number[] = [],
): NeighbourValues {
  const { order, ...kept } = stored(training, k, seed);
  const [weights, values] = [training.weights, truthsOf(training.frame)].map((all) =>
    pack(new Float32Array(gather(all, order))),
  );
  const intercepts = Array<number>(quantiles.length || 1).fill(0);
  return { kind: 'neighbour-values', ...kept, weights, values, quantiles, intercepts };
}

export const knn: Learner<typeof settings> = {
  name: 'knn',
  title: 'k nearest neighbours',
  summary: 'A vote among the most similar training events. Good with a few features that all matter.',
  settings,
  targets: ['binary', 'multiclass', 'regression'],
  againstRest: true,
  scaling: 'gaussianise',
  needsPositiveWeights: true,
  maxEvents: ({ events }) => events,
  seconds: ({ rows, features }, { events }) =>
    // With few features, a tree spares most of the distances.
    1.4 * rows * (5e-6 + 8e-12 * Math.min(rows, events, 150 * 2 ** features) * (features + 6)),

  fit(training, chosen, context) {
    const [{ frame, rows }, { k }, { seed }] = [training, chosen, context];
    const objective = chosenObjective(frame, chosen);
    const features = frame.columns.length;
    if (rows.length * features > MAX_VALUES) {
      const most = Math.floor(MAX_VALUES / features);
      throw new InputError(
        `A model file can hold ${most} events of ${features} features. Lower the setting "events" to that, or choose fewer features.`,
      );
    }
    return {
      classifier:
        objective.target === 'regression'
          ? fitLocally(objective, training, context, (own) => averaging(own, k, seed, objective.quantiles))
          : { predictor: voting(training, k, seed) },
      notes: k > rows.length ? [`There are fewer than ${k} training events, so all of them vote.`] : [],
    };
  },
};
