import { pairs, sum } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import { type Activation, ACTIVATIONS, type Network } from '../contract/model/predictors.ts';
import type { SettingDeclarations, Settings } from '../contract/settings.ts';
import { gather, shuffledPositions } from '../kernels/gather.ts';
import { lossTerms } from '../kernels/linear.ts';
import { type BatchLoss, type Layer, networkOutputs, NetworkTrainer, panelsOf } from '../kernels/network.ts';
import { classWeights } from '../frames/classes.ts';
import type { Fold } from '../frames/folds.ts';
import { pack } from '../models/predictors.ts';
import { deriveSeed, randomStream } from '../numerics/random.ts';
import type { FitContext, Fitted, Learner, TrainingSet } from './learner.ts';
import { chosenObjective, lossSettings } from './objectives/index.ts';
import { derivatives, type Objective, unitOf, WRONG_SIDE_LIMIT } from './objectives/objective.ts';
import { quantileShifts } from './objectives/robust.ts';
import { eventsOf, usableFolds } from './training-set.ts';

const settings = {
  layers: {
    type: 'integers',
    label: 'Hidden layers',
    help: 'The number of units in each hidden layer, such as 32 for a shallow network or 128,128,128 for a deep one.',
    default: [64, 64],
    min: 1,
    max: 4096,
  },
  activation: {
    type: 'choice',
    label: 'Activation',
    help: 'The function that each hidden unit applies.',
    default: 'relu',
    choices: ACTIVATIONS,
  },
  rate: {
    type: 'number',
    label: 'Learning rate',
    help: "The size of Adam's steps.",
    default: 0.005,
    min: 1e-6,
    max: 10,
    search: { low: 5e-4, high: 0.02, scale: 'log' },
  },
  dropout: {
    type: 'number',
    label: 'Dropout',
    help: 'The share of hidden units switched off for each training event.',
    default: 0.1,
    min: 0,
    max: 0.9,
    search: { low: 0, high: 0.4, scale: 'linear' },
  },
  decay: {
    type: 'number',
    label: 'Weight decay',
    help: 'Each step shrinks the parameters by this times the learning rate, and by less past 20,000 events.',
    default: 0.1,
    min: 0,
    max: 10,
    search: { low: 0.001, high: 1, scale: 'log' },
  },
  sparsity: {
    type: 'number',
    label: 'Sparsity',
    help: 'Pulls all the weights of each input towards 0 together, which silences features that are noise.',
    default: 0,
    min: 0,
    max: 10,
  },
  epochs: {
    type: 'integer',
    label: 'Epochs',
    help: 'The most passes over the training events.',
    default: 200,
    min: 1,
    max: 100_000,
  },
  batch: {
    type: 'integer',
    label: 'Batch size',
    help: 'The events in each step, but at most a sixteenth of them all.',
    default: 256,
    min: 1,
    max: 65_536,
  },
  patience: {
    type: 'integer',
    label: 'Patience',
    help: 'Stops after this many epochs with no gain on an eighth of the training events, kept aside. 0 never stops early.',
    default: 15,
    min: 0,
    max: 10_000,
  },
  ...lossSettings,
} as const satisfies SettingDeclarations;

type MlpSettings = Settings<typeof settings>;

const MAX_LAYERS = 32;
const MAX_PARAMETERS = 20e6;
const MIN_STEPS = 16;
const VALIDATION_FOLDS = 8;
/** Decay is a prior, so more events outweigh it. */
const FULL_DECAY_EVENTS = 20_000;
/** Guessing between two classes loses 0.69. The loss of a regression has no such scale. */
const DIVERGED_LOSS = 10;
/** The model is a running average over about this many epochs, which smooths away the noise of single steps. */
const AVERAGED_EPOCHS = 3;

const parameterCount = (sizes: number[]): number =>
  sum(pairs(sizes), ([inputs, outputs]) => (inputs + 1) * outputs);

/** The parameters are uniform within Glorot and Bengio's (2010) bound. */
function firstLayers(sizes: number[], seed: number): Layer[] {
  if (sizes.length - 2 > MAX_LAYERS || parameterCount(sizes) > MAX_PARAMETERS) {
    throw new InputError(
      `layers may give at most ${MAX_LAYERS} hidden layers and ${MAX_PARAMETERS / 1e6} million parameters.`,
    );
  }
  const random = randomStream(seed, 'network');
  return pairs(sizes).map(([inputs, outputs]) => {
    const draw = (): number => (2 * random() - 1) * Math.sqrt(6 / (inputs + outputs));
    return {
      weights: new Float32Array(inputs * outputs).map(draw),
      biases: new Float32Array(outputs).map(draw),
    };
  });
}

function meanLossOf(
  objective: Objective,
  set: TrainingSet,
  activation: Activation,
): (layers: Layer[]) => number {
  const [events, truths] = [eventsOf(set), { ...set.frame, weights: set.weights }];
  const total = sum(classWeights(truths, set.rows));
  return (layers) => {
    const outputs = networkOutputs(layers, activation, events.inputs);
    return objective.fused === 'logistic'
      ? lossTerms('logistic', events, outputs[0], WRONG_SIDE_LIMIT).total / total
      : derivatives(objective, truths, set.rows, outputs).loss / total;
  };
}

function networkOf(layers: Layer[], activation: Activation): Network {
  return {
    kind: 'network',
    activation,
    layers: layers.map(({ weights, biases }) => ({ weights: pack(weights), biases: pack(biases) })),
  };
}

function stoppingFold(training: TrainingSet, seed: number): Fold | undefined {
  if (training.validation) return { train: training.rows, heldOut: training.validation };
  return usableFolds(training, VALIDATION_FOLDS, deriveSeed(seed, 'stopping')).at(0);
}

function fit(training: TrainingSet, chosen: MlpSettings, context: FitContext): Fitted {
  const { activation, rate, dropout, epochs, patience } = chosen;
  const [{ frame, weights }, { seed, report }] = [training, context];
  const objective = chosenObjective(frame, chosen, context.objective);
  const truths = { ...frame, weights };
  const fold = patience > 0 ? stoppingFold(training, seed) : undefined;
  const validation = fold && meanLossOf(objective, { ...training, rows: fold.heldOut }, activation);
  const rows = fold?.train ?? training.rows;
  const data = {
    panels: panelsOf(frame.columns.map((column) => column.values())),
    labels: frame.labels,
    weights: new Float32Array(weights),
  };
  const total = sum(classWeights(truths, rows));
  const batch = Math.min(chosen.batch, Math.ceil(rows.length / MIN_STEPS));
  const decay = chosen.decay * Math.min(FULL_DECAY_EVENTS / rows.length, 1);
  const step = {
    batch,
    rate,
    dropout,
    decay,
    sparsity: chosen.sparsity,
    averaging: batch / (AVERAGED_EPOCHS * rows.length),
    wrongSideLimit: WRONG_SIDE_LIMIT,
  };

  // The start is kept out of the parameters in training, as weight decay would shrink it.
  const start = objective.target === 'binary' ? [0] : objective.start(truths, rows);
  const first = firstLayers([frame.columns.length, ...chosen.layers, start.length], seed);
  const trainer = new NetworkTrainer(first, activation);
  const unit = unitOf(frame, training.rows);
  const plainLoss: BatchLoss = (own, outputs) => {
    const predicted = outputs.map((values, k) => values.map((value) => unit * value + start[k]));
    const found = derivatives(objective, truths, own, predicted);
    return { ...found, gradients: found.gradients.map((values) => values.map((value) => value / unit)) };
  };
  const lossOf = objective.fused === 'logistic' ? undefined : plainLoss;
  const maxLoss = objective.target === 'regression' ? Infinity : DIVERGED_LOSS;
  let best = { round: 0, loss: Infinity, layers: trainer.averagedLayers() };
  for (let round = 1; round <= epochs && (!validation || round <= best.round + patience); round++) {
    const own = deriveSeed(seed, 'epoch', round);
    const order = gather(rows, shuffledPositions(rows, own));
    const trainLoss = trainer.train(data, order, { ...step, seed: own }, lossOf) / total;
    const layers = trainer.averagedLayers();
    const last = layers[layers.length - 1];
    last.weights = last.weights.map((weight) => unit * weight);
    last.biases = last.biases.map((bias, k) => unit * bias + start[k]);
    const loss = validation?.(layers) ?? trainLoss;
    if (!(trainLoss < maxLoss && Number.isFinite(loss))) {
      throw new InputError(`The network diverged in epoch ${round}. Lower its learning rate from ${rate}.`);
    }
    if (!validation || loss < best.loss) best = { round, loss, layers };
    report({
      fraction: round / epochs,
      point: { round, trainLoss, validationLoss: validation ? loss : null },
    });
    if (round < Math.min(epochs, best.round + patience) && context.isLate?.()) break;
  }
  const shifts = fold
    ? quantileShifts(objective, { predictor: networkOf(best.layers, activation) }, training, fold.heldOut)
    : [];
  shifts.forEach((shift, k) => (best.layers[best.layers.length - 1].biases[k] += shift));
  const classifier = { predictor: networkOf(best.layers, activation) };
  if (validation) return { classifier, bestRound: best.round };
  return {
    classifier,
    notes: patience > 0 ? ['There are too few events to keep some aside, so it ran every epoch.'] : [],
  };
}

export const mlp: Learner<typeof settings> = {
  name: 'mlp',
  title: 'Neural network',
  summary: 'Learns smooth, curved boundaries. Often the best where there are many events.',
  settings,
  targets: ['binary', 'multiclass', 'regression'],
  scaling: 'gaussianise',
  seconds: ({ rows, features }, { layers, epochs, patience }) =>
    rows *
    (patience > 0 ? Math.min(epochs, 60 + patience) : epochs) *
    (1e-7 + 3e-11 * parameterCount([features, ...layers, 1])),
  fit,
};
