import type { Window } from '../../contract/model/predictors.ts';
import { scoreOf } from '../../statistics/scores.ts';
import type { SettingDeclarations } from '../../contract/settings.ts';
import { selectColumns } from '../../frames/frame.ts';
import { firstBoxes } from '../../kernels/predictors.ts';
import { stratumSums } from '../../kernels/strata.ts';
import type { Learner } from '../learner.ts';
import { type TrainingData, eventsOf, withoutNegativeWeights } from '../training-set.ts';
import { sampleSet } from '../../frames/sampling.ts';
import { cutsText } from './describe.ts';
import { MAX_FEATURES, promisingFeatures } from './screen.ts';
import { searchBoxes } from './sequence.ts';

const settings = {
  step: {
    type: 'number',
    label: 'Efficiency step',
    help: 'A set of cuts is optimised for every multiple of this signal efficiency, and for 99%.',
    default: 0.05,
    min: 0.01,
    max: 0.5,
  },
  penalty: {
    type: 'number',
    label: 'Price of a cut',
    help: "Each cut must remove this many of the background's standard errors. Higher gives fewer cuts.",
    default: 0.5,
    min: 0,
    max: 100,
    search: { low: 0.1, high: 5, scale: 'log' },
  },
  nested: {
    type: 'switch',
    label: 'Nested',
    help: 'Keeps each set within the next looser one, so that a cut on the score is exactly one set of cuts.',
    default: true,
  },
} satisfies SettingDeclarations;

/** More events would hardly move a cut on a grid of 250 values. */
const SEARCH_EVENTS = 50_000;
/** The margin falls by at least this from one set to the next, so that a cut on the score can choose any of them. */
const MIN_STEP = 0.02;

/** Gives, by label, the weight that passes each box and none before it, and last that which passes none. */
function weightsByFirstBox(boxes: Window[][], { inputs, labels, weights }: TrainingData): number[][] {
  const samples = new Uint16Array(firstBoxes(boxes, inputs));
  const sums = stratumSums({ labels, weights, samples }, boxes.length + 1);
  return [0, 1].map((label) => sums.filter((own) => own.label === label).map(({ weight }) => weight));
}

/** Gives the nearest sequence that keeps falling: the mean of the lowest such sequence above it and the highest below. */
function falling(values: number[]): number[] {
  const tilted = values.map((value, index) => value + MIN_STEP * index);
  return tilted.map(
    (_, index) =>
      (Math.min(...tilted.slice(0, index + 1)) + Math.max(...tilted.slice(index))) / 2 - MIN_STEP * index,
  );
}

export const cuts: Learner<typeof settings> = {
  name: 'cuts',
  title: 'Straight cuts',
  summary:
    'The best rectangular cuts for each signal efficiency, to read and copy. What the others have to beat.',
  settings,
  targets: ['binary', 'multiclass'],
  againstRest: true,
  seconds: ({ rows, features }) =>
    Math.min(features, MAX_FEATURES) * (0.02 + 1e-6 * Math.min(rows, SEARCH_EVENTS)) +
    rows * (2e-7 + 3e-9 * features),

  fit(training, chosen, { seed, report }) {
    const { training: positive, notes } = withoutNegativeWeights(training);
    const sample = sampleSet(positive, SEARCH_EVENTS, seed);
    const features = promisingFeatures(sample);
    const frame = selectColumns(training.frame, features);
    const boxes = searchBoxes(eventsOf({ ...sample, frame }), chosen, report);
    if (features.length < training.frame.columns.length)
      notes.push(
        `The search took the ${features.length} features that a first, quick pass found worth cutting on.`,
      );

    const events = eventsOf({ ...training, frame });
    const shells = weightsByFirstBox(boxes, events);
    const levels = falling(
      shells[1].map((signal, box) => Math.log((Math.max(signal, 0) + 1) / (Math.max(shells[0][box], 0) + 1))),
    );
    const names = frame.columns.map(({ name }) => name);
    return {
      classifier: {
        predictor: {
          kind: 'boxes',
          boxes: boxes.map((windows, box) => ({
            windows: windows.map((window) => ({ ...window, feature: features[window.feature] })),
            margin: levels[box],
          })),
          outside: levels[boxes.length],
        },
      },
      cutSets: boxes.map((windows, box) => {
        const [backgroundEfficiency, signalEfficiency] = weightsByFirstBox([windows], events).map(
          ([passed, failed]) => passed / (passed + failed),
        );
        const cuts = windows.map(({ feature, ...window }) => ({ name: names[feature], ...window }));
        const score = scoreOf(levels[box]);
        return { signalEfficiency, backgroundEfficiency, score, cuts, expression: cutsText(cuts) };
      }),
      notes,
    };
  },
};
