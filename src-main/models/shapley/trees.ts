import { range, sum } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { Step } from '../../contract/model/steps.ts';
import type { Trees } from '../../contract/model/trees.ts';
import { type Frame, memoryColumn, memoryFrame } from '../../frames/frame.ts';
import { treeKernels } from '../../kernels/trees.ts';
import { getOrInsert } from '../../numerics/memo.ts';
import type { Rows } from '../../numerics/rows.ts';
import { marginOf, scoreOf } from '../../statistics/scores.ts';
import { coversOf } from '../covers.ts';
import { margins } from '../score.ts';
import { preprocess } from '../steps.ts';
import { packTrees } from '../trees-packed.ts';
import { binsFor } from '../trees.ts';
import { emptyExplanation, type Explanation } from './explanation.ts';

/** This is `kMaxExplainedDepth` in native/kernels/trees/shapley.h. */
const MAX_DEPTH = 200;

interface Covered {
  /** Each packed node's share of its parent's cover. */
  shares: Float64Array;
  /** The sum of the trees, averaged over the covers. */
  mean: number;
}

function cover(model: Trees): Covered {
  const { starts } = packTrees(model);
  const shares = new Float64Array(starts[model.trees.length]).fill(1);
  let mean = model.intercept;
  model.trees.forEach((tree, index) => {
    const covers = coversOf(tree);
    const depths = new Uint8Array(covers.length);
    tree.feature.forEach((input, node) => {
      if (depths[node] > MAX_DEPTH)
        throw new InputError(`Trees of a depth over ${MAX_DEPTH} cannot be explained.`);
      if (input < 0) mean += (tree.value[node] * covers[node]) / covers[0];
      else {
        for (const child of [tree.low[node], tree.low[node] + 1]) {
          shares[starts[index] + child] = covers[child] / covers[node];
          depths[child] = depths[node] + 1;
        }
      }
    });
  });
  if (!Number.isFinite(mean)) throw new InputError('The model is damaged: its covers are not finite.');
  return { shares, mean };
}

const covered = new WeakMap<Trees, Covered>();

/** Gives the feature behind each input. Whether a feature is missing is part of what is known of it. */
function playersOf(steps: Step[], features: number): number[] {
  return steps.reduce(
    (players, step) => [...players, ...(step.kind === 'impute' ? step.flagged.map((at) => players[at]) : [])],
    range(features),
  );
}

/** Over a step shorter than this, rounding spoils a slope. */
const LEAST_STEP = 1e-9;

/**
 * A forest's trees sum to its score. The rescale rule (Shrikumar and others, 2017) carries those values to the margin: an
 * event's values keep their proportions.
 */
function rescale({ base, values }: Explanation, meanScore: number, ends: Float64Array): void {
  const start = marginOf(meanScore);
  base.fill(start);
  ends.forEach((end, event) => {
    const step = sum(values, (column) => column[event]);
    const factor = Math.abs(step) < LEAST_STEP ? 1 / (scoreOf(end) * scoreOf(-end)) : (end - start) / step;
    for (const column of values) column[event] *= factor;
  });
}

/** Gives the exact values of TreeSHAP. */
export function explainTrees(
  classifier: Classifier & { predictor: Trees },
  frame: Frame,
  rows: Rows,
): Explanation {
  const { steps = [], predictor } = classifier;
  const { inputs, nodes, starts } = packTrees(predictor);
  const { shares, mean } = getOrInsert(covered, predictor, () => cover(predictor));
  const bins =
    steps.length === 0
      ? binsFor(inputs, frame, rows)
      : binsFor(
          inputs,
          memoryFrame(preprocess(steps, frame, rows).map((values) => memoryColumn('', values))),
        );
  const features = playersOf(steps, frame.columns.length);
  const players = Uint32Array.from(inputs, ({ feature }) => features[feature]);
  const explanation = emptyExplanation(frame.columns.length, rows.length, mean);
  treeKernels.addShapleyValues(nodes, starts, shares, bins, players, explanation.values);
  if (predictor.sumsToScore) rescale(explanation, mean, margins(classifier, frame, rows));
  return explanation;
}
