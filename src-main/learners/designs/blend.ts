// A blend keeps the models of its children's folds, and adds their margins with the weights that it is given.
import { min, range } from 'd3-array';
import { z } from 'zod';
import type { Design } from '../../contract/design.ts';
import { InputError, parseInput } from '../../contract/errors.ts';
import { foldCountSchema } from '../../contract/runs/cross-validate.ts';
import { quantilesOf } from '../../contract/target.ts';
import { weightedRows } from '../../frames/classes.ts';
import type { Frame } from '../../frames/frame.ts';
import { sampleRows } from '../../frames/sampling.ts';
import { gather } from '../../kernels/gather.ts';
import { project } from '../../metrics/discriminant.ts';
import { outputsIn } from '../../metrics/scored.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { filterRows, type Rows } from '../../numerics/rows.ts';
import type { Fitted } from '../learner.ts';
import { evaluator, type Trial } from '../trials.ts';
import { requireShallow, summaryOf } from './combine.ts';
import { type FitNode, inputsOf } from './node.ts';

/** Users may state a blend, so its fields are checked. */
const blendSchema = z.object({
  folds: foldCountSchema,
  events: z.int().min(100).optional(),
  members: z.array(z.object({ weight: z.number(), fits: z.int().min(1), seed: z.int() })),
});

export const blendRows = (frame: Frame, rows: Rows, seed: number, events = Infinity): Rows =>
  sampleRows(frame, weightedRows(frame, rows), events, seed);

/** The fit of one member that leaves out one fold, on which it stops early. All members share their folds. */
export function blendTrial(
  design: Design,
  frame: Frame,
  { folds, fold, member }: { folds: number; fold: number; member: number },
  seed: number,
): Trial {
  return {
    design,
    features: inputsOf(design, frame),
    fold: { kind: 'kfold', count: folds, index: fold, seed: deriveSeed(seed, 'blend') },
    seed: deriveSeed(seed, 'member', member, fold),
    stopsOnHeldOut: true,
  };
}

export const fitBlend: FitNode<'blend'> = (design, frame, given, { seed, report, fit, trained }) => {
  const { children } = design;
  const { folds, events, members } = parseInput(blendSchema, design, 'The blend');
  if (members.length !== children.length || members.some(({ fits }) => fits > folds))
    throw new InputError('A blend needs a member for each child, with no more fits than there are folds.');
  requireShallow(design);
  const quantiles = quantilesOf(design);
  const fits = members.flatMap(({ weight, fits: count, seed: member }, child) =>
    range(count).map((fold) => ({
      weight,
      count,
      fold,
      trial: {
        ...blendTrial(children[child], frame, { folds, fold, member }, seed),
        message: `Model ${child + 1} of ${children.length}`,
      },
    })),
  );
  let next = 0;
  const recall = trained && ((): Fitted => ({ classifier: trained[next++] }));
  const { evaluate } = evaluator(recall ?? fit, frame, blendRows(frame, given, seed, events));
  const trials = fits.map(({ trial }) => trial);

  // Only the folds that every member has left out have a score that no model has trained on.
  const sharedFolds = min(members, (member) => member.fits) ?? 0;
  const isShared = new Uint8Array(frame.rowCount);
  const sums: Float64Array[] = [];
  const models = Array.from(
    evaluate(trials, report),
    ({ index, classifier, sides: [{ rows, events: own }] }) => {
      const { weight, count, fold, trial } = fits[index];
      if (fold < sharedFolds)
        outputsIn(own).forEach((values, k) => {
          const sum = (sums[k] ??= new Float64Array(frame.rowCount));
          rows.forEach((row, position) => {
            sum[row] += weight * values[position];
            isShared[row] = 1;
          });
        });
      return { weight: weight / count, inputs: inputsOf(trial.design, frame), classifier };
    },
  );
  const shared = filterRows(given, (row) => isShared[row] === 1);
  const { margins } = project(
    sums.map((own) => gather(own, shared)),
    frame,
    shared,
    undefined,
    quantiles,
  );
  return {
    classifier: { predictor: { kind: 'ensemble', combines: 'margins', intercept: 0, members: models } },
    members: children.map((child, index) => ({ design: summaryOf(child), weight: members[index].weight })),
    outOfFold: { rows: shared, margins },
    notes:
      events !== undefined && events < given.length
        ? [`It was trained on a random ${events.toLocaleString('en')} of the training events.`]
        : [],
  };
};
