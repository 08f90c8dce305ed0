// Trees and straight cuts as comparisons, and those comparisons on the features as they were before any steps.
import { group } from 'd3-array';
import type { Classifier } from '../contract/model/classifier.ts';
import type { Window } from '../contract/model/predictors.ts';
import type { Step } from '../contract/model/steps.ts';
import type { Tree } from '../contract/model/trees.ts';
import { applyStep } from '../models/steps.ts';
import { finiteFloat, floatAtLeast, HIGHEST_FLOAT, lowestReaching } from '../numerics/float32.ts';

/** A value goes low when it is below the threshold, a float32. */
export interface Split {
  feature: number;
  threshold: number;
  missingGoesLow: boolean;
}

export interface Side extends Split {
  low: boolean;
}

export function splitAt({ feature, threshold, missingGoesLow }: Tree, node: number): Split {
  return {
    feature: feature[node],
    threshold: finiteFloat(threshold[node]),
    missingGoesLow: missingGoesLow[node],
  };
}

/** An event is in a box when it is on all of these sides. */
export function sidesOf(windows: Window[]): Side[] {
  return windows.flatMap(({ feature, low, high, missingPasses }) => {
    const side = (bound: number, isLow: boolean): Side => ({
      feature,
      threshold: floatAtLeast(bound),
      missingGoesLow: isLow === missingPasses,
      low: isLow,
    });
    if (low === null && high === null) return missingPasses ? [] : [side(-HIGHEST_FLOAT, false)];
    return [...(low === null ? [] : [side(low, false)]), ...(high === null ? [] : [side(high, true)])];
  });
}

function keepsOrder(step: Step): boolean {
  if (step.kind === 'standardise') return step.factor.every((factor) => factor >= 0);
  if (step.kind === 'gaussianise')
    return step.curves.every(({ y }) => y.every((height, at) => at === 0 || height >= y[at - 1]));
  return step.kind === 'impute';
}

/** Whether each input of the predictor rises with one feature, so that a cut on it is a cut on that feature. */
export const isUndoable = ({ steps = [] }: Classifier): boolean => steps.every(keepsOrder);

export const imputes = ({ steps = [] }: Classifier): boolean => steps.some(({ kind }) => kind === 'impute');

/** The input behind one output of a step, and what the step does to its values. */
function strandOf(step: Step, output: number): [number, (values: Float32Array) => Float32Array] {
  const alone = (part: Step, position = 0) => {
    return (values: Float32Array) => applyStep([values], part)[position];
  };
  switch (step.kind) {
    case 'impute':
      return output < step.fill.length
        ? [output, alone({ ...step, fill: [step.fill[output]], flagged: [] })]
        : [step.flagged[output - step.fill.length], alone({ ...step, fill: [0], flagged: [0] }, 1)];
    case 'standardise':
      return [output, alone({ ...step, mean: [step.mean[output]], factor: [step.factor[output]] })];
    case 'gaussianise':
      return [output, alone({ ...step, curves: [step.curves[output]] })];
    case 'project':
      throw new Error('A rotation has no single input behind an output.');
  }
}

/** Moves the splits, in place, to where they part the features exactly as they parted the steps' outputs. */
export function undoSteps(splits: Split[], steps: Step[] = []): void {
  for (const step of steps.toReversed()) {
    for (const [output, own] of group(splits, ({ feature }) => feature)) {
      const [feature, map] = strandOf(step, output);
      const [missing] = map(Float32Array.of(NaN));
      const targets = [...new Set(own.map(({ threshold }) => threshold))];
      const reaching = lowestReaching(targets, map);
      const moved = new Map(targets.map((target, at) => [target, reaching[at]]));
      for (const split of own) {
        if (!Number.isNaN(missing)) split.missingGoesLow = missing < split.threshold;
        Object.assign(split, { feature, threshold: moved.get(split.threshold) });
      }
    }
  }
}

/** The trees with `change` made to all their splits. */
export function withSplits(trees: Tree[], change: (splits: Split[]) => void): Tree[] {
  const nodes = trees.map((tree) => tree.feature.map((_, node) => splitAt(tree, node)));
  change(nodes.flat().filter(({ feature }) => feature >= 0));
  return trees.map((tree, index) => ({
    ...tree,
    feature: nodes[index].map(({ feature }) => feature),
    threshold: nodes[index].map(({ threshold }) => threshold),
    missingGoesLow: nodes[index].map(({ missingGoesLow }) => missingGoesLow),
  }));
}
