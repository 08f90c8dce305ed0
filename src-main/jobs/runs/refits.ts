// These runs fit a design many times on the training events.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { choiceOf, isCombination } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import { bestTrial } from '../../contract/runs/tune.ts';
import { TRIALS_NAME } from '../../formats/session-file.ts';
import { findLearner } from '../../learners/index.ts';
import { centralRange } from '../../metrics/histograms.ts';
import { measurePart } from '../../metrics/performance.ts';
import { crossValidate } from '../../validation/cross-validate.ts';
import { learningCurve, refitBand, settingCurve } from '../../validation/curves.ts';
import { measureRival } from '../../validation/rivals.ts';
import { search, type StoredTrial } from '../../validation/tuning/search.ts';
import { dimensionOf, stepsAlong } from '../../validation/tuning/space.ts';
import type { FamilyCode } from './context.ts';

const SETTING_STEPS = 8;

export const code: FamilyCode<'refits'> = {
  crossValidate: async ({ folds, repeats, design, search: wanted, ingredients, rivals }, context) => {
    const { frames, training, seed, samples } = context;
    const evaluate =
      wanted &&
      (await import('../../features/construction/index.ts')).constructingInFolds.bind(
        null,
        training,
        { design, search: wanted, ingredients },
        seed,
      );
    const { margins, ...scores } = crossValidate(design, training, { folds, repeats }, context, evaluate);
    const { performance } = measurePart(samples, [frames.train, frames.test], margins, {
      marginRange: centralRange(margins),
      seed,
    });
    return {
      ...scores,
      outOfFold: performance,
      equalSignals: training !== frames.train,
      rivals: rivals?.map((name) => measureRival(name, { part: 'train', margins }, context)),
    };
  },

  learningCurve: ({ design, folds }, context) => learningCurve(design, context.training, folds, context),

  settingCurve: ({ design, setting, axis, folds }, context) => {
    if (isCombination(design))
      throw new InputError('An average or a stack has no settings of its own. Choose one of its members.');
    const values = stepsAlong(
      dimensionOf(findLearner(choiceOf(design).learner).settings, setting, axis),
      SETTING_STEPS,
    );
    return settingCurve(design, setting, values, context.training, folds, context);
  },

  refitBand: ({ design, refits }, context) => refitBand(design, context.frames.train, refits, context),

  tune: (input, { training, seed, report, folder }) => {
    const path = join(folder, TRIALS_NAME);
    const finished = existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as StoredTrial[]) : [];
    const stored = [...finished];
    const store = (trials: StoredTrial[]): void => {
      stored.push(...trials);
      // A cancel kills this process at any moment, and a rename is never half done.
      writeFileSync(`${path}.new`, JSON.stringify(stored));
      renameSync(`${path}.new`, path);
    };
    const trials = search(training, input, { seed, report, finished, store });
    return { best: bestTrial(trials) ?? trials[0], trials };
  },
};
