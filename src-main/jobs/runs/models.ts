// These runs leave a model in their folder.
import { cpSync, writeFileSync } from 'node:fs';
import { sum } from 'd3-array';
import { combinationOf, designOf, uncorrected } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import type { Model } from '../../contract/model/file.ts';
import {
  isOutOfFold,
  isRegression,
  type ModelResult,
  type RegressionResult,
  type TrainResult,
} from '../../contract/runs/train.ts';
import { refuseReweighter } from '../../contract/target.ts';
import { withoutCut } from '../../formats/model-file.ts';
import { thinRows } from '../../frames/sampling.ts';
import { fitDesign } from '../../learners/fit.ts';
import type { FitContext, Fitted } from '../../learners/learner.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';
import type { FamilyCode, RunContext } from './context.ts';
import { keptFits } from './kept-fits.ts';
import { finished, measuredRows, timedFit, trainAndMeasure } from './measure.ts';
import {
  isTestedOn,
  marginsPath,
  modelMargins,
  modelPath,
  storedMargins,
  storedModel,
  trainingMargins,
} from './model-folder.ts';
import { framedFor } from './outside.ts';

function refuseRetrained({ retrained }: ModelResult): void {
  if (!retrained) return;
  throw new InputError(
    'That model was retrained on all events, so none are left to test it on. Use the one that it was retrained from.',
  );
}

type Figures<Result> = Omit<Result, 'bestRound' | 'notes' | 'fitSeconds' | 'curve'>;

/** All of a result but what its fit has added. */
function figuresIn(result: ModelResult): Figures<TrainResult> | Figures<RegressionResult> {
  const { learner, settings, design, features, scoredAt } = result;
  const shared = { learner, settings, design, features, scoredAt };
  if (isRegression(result))
    return { ...shared, target: result.target, train: result.train, test: result.test };
  const { train, test, overtraining, outOfFoldCuts, discriminant } = result;
  return { ...shared, train, test, overtraining, outOfFoldCuts, discriminant };
}

const CHECKED_EVENTS = 2000;
/** A margin may have been stored by another processor, or by another release. */
const ROUNDING = 1e-4;

/** With another split it may have trained on these test events, and with another formula its inputs would differ. */
function sharesEvents(folder: string, model: Model, frames: RunContext['frames']): boolean {
  const stored = storedMargins(folder, 'train');
  if (!isTestedOn(folder, frames.test) || stored.length !== frames.train.rowCount) return false;
  const rows = thinRows(
    filterRows(allRows(stored.length), (row) => !Number.isNaN(stored[row])),
    CHECKED_EVENTS,
  );
  return modelMargins(model, frames.train, rows).every(
    (margin, position) => Math.abs(margin - stored[rows[position]]) < ROUNDING,
  );
}

const WARNING = "This model was trained elsewhere, perhaps on today's test events, which would flatter it.";

export const code: FamilyCode<'models'> = {
  train: ({ design }, context) => {
    const {
      frames: { train },
      sameFit,
    } = context;
    if (sameFit) {
      const { classifier } = storedModel(sameFit.folder);
      const measured = trainAndMeasure(design, context, () => ({ classifier }));
      return { ...sameFit.result, ...figuresIn(measured) } as ModelResult;
    }
    const kept = keptFits(context.fits, uncorrected(design));
    const trained = kept?.map(({ classifier }) => classifier);
    const fit = (own: FitContext): Fitted =>
      fitDesign(design, train, allRows(train.rowCount), { ...own, trained });
    const result = trainAndMeasure(design, context, fit, measuredRows);
    return { ...result, fitSeconds: result.fitSeconds + sum(kept ?? [], ({ seconds }) => seconds) };
  },

  combine: ({ method }, context) => {
    const { frames, used } = context;
    const results = used.map(({ result }) => result);
    results.forEach(refuseRetrained);
    const models = used.map(({ folder }) => storedModel(folder));
    const trained = models.map(({ classifier }) => ({ ...classifier, discriminant: undefined }));
    if (!used.every(({ folder }, index) => sharesEvents(folder, models[index], frames))) {
      throw new InputError(
        'These models were trained on different events, or with different formulas. Train the older ones again to combine them.',
      );
    }
    // The design of a model from a file is known only from its result.
    const design = combinationOf(method, results);
    return trainAndMeasure(design, context, (own) =>
      fitDesign(design, frames.train, allRows(frames.train.rowCount), { ...own, trained }),
    );
  },

  /** No event is left to measure the new model on, so its figures and stored margins stay the earlier model's. */
  retrain: ({ from }, { frames, used: [earlier], folder, seed, report }) => {
    const { labelled } = frames;
    refuseRetrained(earlier.result);
    const { design, test } = earlier.result;
    if (!test)
      throw new InputError(
        'No events were held out from that model, so it is already trained on all of them.',
      );

    const { classifier, outcome } = timedFit(() =>
      fitDesign(design, labelled, allRows(labelled.rowCount), { seed, report }),
    );

    const before = storedModel(earlier.folder);
    const model: Model = {
      ...before,
      classifier: finished(classifier, labelled),
      training: { ...before.training, retrained: true },
    };
    cpSync(earlier.folder, folder, { recursive: true });
    writeFileSync(marginsPath(folder, 'train'), trainingMargins(earlier.folder, frames.train));
    writeFileSync(modelPath(folder), withoutCut(model));
    const events = labelled.rowCount;
    return {
      ...outcome,
      ...figuresIn(earlier.result),
      curve: [],
      retrained: { from, events },
      notes: [
        `Retrained on all ${events} events. Its performance is an earlier estimate, from the model that held some out.`,
        ...outcome.notes,
      ],
    };
  },

  modelCopy: async ({ path }, { folder }) => {
    const { readAnyModel } = await import('../../formats/imports/index.ts');
    const { scoringRecipe } = await import('../apply/inputs.ts');
    const { model } = await readAnyModel(path);
    refuseReweighter(model.target, path);
    writeFileSync(modelPath(folder), withoutCut(model));
    return scoringRecipe(model);
  },

  outsideModel: ({ notes }, context) => {
    const model = storedModel(context.used[0].folder);
    const { classifier, training, target } = model;
    const [train, test] = [context.frames.train, context.frames.test].map((frame) => framedFor(model, frame));
    const design = designOf(training);
    const fit = (): Fitted => ({ classifier, notes: isOutOfFold({ design }) ? [] : [WARNING, ...notes] });
    const frames = { ...context.frames, train, test };
    // A model that was trained elsewhere is kept as it came, with none of today's events in it.
    return trainAndMeasure(
      design,
      { ...(context as RunContext), frames },
      fit,
      undefined,
      (own) => own,
      target,
    );
  },
};
