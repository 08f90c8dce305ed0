import { InputError } from '../contract/errors.ts';
import type { SettingDeclarations } from '../contract/settings.ts';
import { byRow } from '../kernels/gather.ts';
import { pack } from '../models/predictors.ts';
import type { Learner } from './learner.ts';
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
} satisfies SettingDeclarations;

export const knn: Learner<typeof settings> = {
  name: 'knn',
  title: 'k nearest neighbours',
  summary: 'A vote among the most similar training events. Good with a few features that all matter.',
  settings,
  scaling: 'gaussianise',
  needsPositiveWeights: true,
  maxEvents: ({ events }) => events,
  seconds: ({ rows, features }, { events }) =>
    // With few features, a tree spares most of the distances.
    1.4 * rows * (5e-6 + 8e-12 * Math.min(rows, events, 150 * 2 ** features) * (features + 6)),

  fit({ frame, rows, weights }, { k }, { seed }) {
    const features = frame.columns.length;
    if (rows.length * features > MAX_VALUES) {
      const most = Math.floor(MAX_VALUES / features);
      throw new InputError(
        `A model file can hold ${most} events of ${features} features. Lower the setting "events" to that, or choose fewer features.`,
      );
    }
    // Of equally near points the first win, and in a file's own order those could all be of one class.
    const order = shuffled(frame, rows, seed);
    const votes = Float32Array.from(order, (row) => (2 * frame.labels[row] - 1) * weights[row]);
    const points = byRow(
      frame.columns.map((column) => column.values()),
      order,
    );
    return {
      classifier: {
        predictor: {
          kind: 'neighbours',
          k: Math.min(k, rows.length),
          prior: PRIOR,
          points: pack(points),
          votes: pack(votes),
        },
      },
      notes: k > rows.length ? [`There are fewer than ${k} training events, so all of them vote.`] : [],
    };
  },
};
