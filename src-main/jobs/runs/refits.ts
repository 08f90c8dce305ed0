// These runs fit a design many times on the training events.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Evaluation } from '../../contract/analysis.ts';
import { choiceOf, findNode, isCombination } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import { bestTrial } from '../../contract/runs/tune.ts';
import type { CountingWindow } from '../../contract/working-points.ts';
import { quantilesOf } from '../../contract/target.ts';
import { TRIALS_NAME } from '../../formats/session-file.ts';
import { twoSided } from '../../frames/classes.ts';
import type { Frame } from '../../frames/frame.ts';
import { splitByProcess } from '../../frames/processes.ts';
import { withHypotheses } from '../../learners/hypotheses.ts';
import { findLearner } from '../../learners/index.ts';
import { stratumTotals } from '../../metrics/cut-table.ts';
import { project } from '../../metrics/discriminant.ts';
import { centralRange } from '../../metrics/histograms.ts';
import { measureClasses } from '../../metrics/multiclass.ts';
import { measurePart } from '../../metrics/performance.ts';
import { measureRegression } from '../../metrics/regression.ts';
import type { Expectation, Scored } from '../../metrics/scored.ts';
import { requireCountable, windowed, windowFactors, windowTable } from '../../metrics/window.ts';
import { crossValidate } from '../../validation/cross-validate.ts';
import { learningCurve, refitBand, settingCurve } from '../../validation/curves.ts';
import { measureRival } from '../../validation/rivals.ts';
import { search, type StoredTrial } from '../../validation/tuning/search.ts';
import { dimensionOf, stepsAlong } from '../../validation/tuning/space.ts';
import { renameFileSync } from '../../io/files/held-files.ts';
import type { FamilyCode, RunContext } from './context.ts';
import { foldEvaluator } from './fold-evaluator.ts';
import { fitsFolder, keepFit } from './kept-fits.ts';

const SETTING_STEPS = 8;

/** The training events and, for a metric of yields, what they stand for. */
function withExpectation(
  { samples, training, frames }: Omit<RunContext, 'report'>,
  { evaluation, window }: { evaluation?: Evaluation; window?: CountingWindow },
): [Frame, Expectation?] {
  if (!evaluation) return [training];
  const {
    names,
    frames: [events, ...parts],
  } = splitByProcess(samples, [training, frames.train, frames.test]);
  if (window) requireCountable(window, parts.map(twoSided));
  const totals = stratumTotals(
    parts.map((part) => windowed(twoSided(part), window)),
    names.length,
  );
  return [
    events,
    { names, totals, evaluation, factors: window ? windowFactors(twoSided(events), window) : undefined },
  ];
}

export const code: FamilyCode<'refits'> = {
  crossValidate: async ({ folds, repeats, design, search: wanted, ingredients, rivals, window }, context) => {
    const { frames, training, seed, samples } = context;
    const construction = wanted && { input: { design, search: wanted, ingredients }, seed };
    const own = await foldEvaluator(training, construction);
    const { evaluate } = context.delegate?.(training, own, construction) ?? own;
    // A cut is chosen with every event at one value of a parameter, as the model will be applied.
    const scoredOn = findNode(design, 'parameter') && !wanted ? frames.train : undefined;
    const { margins, outputs, ...scores } = crossValidate(
      design,
      training,
      { folds, repeats, scoredOn },
      context,
      evaluate,
    );
    const { target } = frames.train;
    const events = (): Scored => project(outputs, frames.train, undefined, undefined, quantilesOf(design));
    if (target.kind === 'values') return { ...scores, predicted: measureRegression(events()) };
    const { performance } = measurePart(samples, [frames.train, frames.test], margins, {
      marginRange: centralRange(margins),
      seed,
    });
    if (target.names) performance.classes = measureClasses(events(), target.names);
    return {
      ...scores,
      outOfFold: performance,
      equalSignals: training !== frames.train,
      inWindow: window
        ? windowTable(window, [twoSided(frames.train), twoSided(frames.test)], margins, context)
        : undefined,
      rivals: rivals?.map((name) => measureRival(name, { part: 'train', margins }, context)),
    };
  },

  learningCurve: ({ design, folds }, context) => learningCurve(design, context.training, folds, context),

  settingCurve: ({ design, setting, axis, folds }, context) => {
    if (isCombination(design))
      throw new InputError(
        'An average, a stack or a blend has no settings of its own. Choose one of its members.',
      );
    const values = stepsAlong(
      dimensionOf(findLearner(choiceOf(design).learner).settings, setting, axis),
      SETTING_STEPS,
    );
    return settingCurve(design, setting, values, context.training, folds, context);
  },

  flatnessCost: async ({ design }, context) => {
    const { flatnessCost } = await import('../../validation/flatness.ts');
    return flatnessCost(design, context.frames.train, context);
  },

  refitBand: ({ design, refits }, context) => refitBand(design, context.frames.train, refits, context),

  portfolio: async (input, context) => {
    const { searchPortfolio } = await import('../../validation/portfolio/search.ts');
    const keep = keepFit.bind(null, fitsFolder(context.folder));
    const frame = withHypotheses(context.frames.train, input.routing?.parameter ?? undefined);
    return { points: searchPortfolio(frame, input, { ...context, keep }) };
  },

  tune: (input, context) => {
    const { seed, report, folder, delegate } = context;
    const path = join(folder, TRIALS_NAME);
    const finished = existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as StoredTrial[]) : [];
    const stored = [...finished];
    const store = (trials: StoredTrial[]): void => {
      stored.push(...trials);
      // A cancel kills this process at any moment, and a rename is never half done.
      writeFileSync(`${path}.new`, JSON.stringify(stored));
      renameFileSync(`${path}.new`, path);
    };
    const [events, expectation] = withExpectation(context, input);
    const trials = search(events, input, { seed, report, finished, store, expectation, delegate });
    return { best: bestTrial(trials) ?? trials[0], trials };
  },
};
