// The commands that train models, and the one that lists their learners.
import { InputError } from '../../../contract/errors.ts';
import type { Performance, RegressionPerformance } from '../../../contract/performance.ts';
import { figuresIn, FOLD_FIGURES, type Spread } from '../../../contract/runs/cross-validate.ts';
import { classNames } from '../../../contract/runs/train.ts';
import { allowedValues } from '../../../contract/settings.ts';
import { learns, targetKindOf } from '../../../contract/target.ts';
import { estimateText, figureText } from '../../../contract/wording.ts';
import type { Leaderboard } from '../../../engine/models.ts';
import { orderModel } from '../../../engine/stated-model.ts';
import { figuresOf, mainFigure } from '../../../statistics/comparison.ts';
import type { Command, Outcome } from '../command.ts';
import { withFindings } from '../findings.ts';
import { modelOutcome } from '../model-outcome.ts';
import { packed, placementOf } from '../placement.ts';
import { describeRivals, rivalsOutcome } from '../rivals.ts';
import {
  constructIfAsked,
  loadData,
  loadForEvaluation,
  loadForTraining,
  setLearner,
  setLearners,
} from '../setup.ts';
import { fixed, paragraphs, table, withError } from '../text.ts';

export const train: Command<'train'> = async (engine, flags) => {
  await loadForTraining(engine, flags);
  if (flags.scan && !engine.session.analysis.parameter) throw new InputError('--scan needs --parameter.');
  return modelOutcome(engine, await orderModel(engine, flags.design), flags);
};

export const cv: Command<'cv'> = async (engine, flags) => {
  const placement = await placementOf(flags);
  await setLearner(engine, flags);
  await loadData(engine, flags);
  const { rivals: given, target } = engine.session.analysis;
  const names = target?.kind === 'values' ? [] : given;
  const options = {
    model: flags.design && (await orderModel(engine, flags.design)),
    folds: flags.folds,
    repeats: flags.repeats,
    construct: flags.construct,
    rivals: names.length > 0 ? names : undefined,
  };
  if (flags.pack !== undefined) return packed(engine, 'crossValidate', options, flags.pack);
  const { result } = await engine.runs.complete('crossValidate', options, placement);
  const rivals = describeRivals(result.rivals, 'Out of fold');
  const { folds, predicted, outOfFold } = result;
  const figures = figuresOf((outOfFold ?? predicted) as Performance | RegressionPerformance);
  const shown = figuresIn(folds[0]);
  const spreadText = ({ mean, sd }: Spread): string => estimateText({ value: mean, error: sd });
  return withFindings(engine, {
    json: {
      ...result,
      classes: outOfFold?.classes?.names,
      predicted: undefined,
      outOfFold: figures,
      ...rivals.json,
    },
    text: paragraphs(
      table(
        ['Fold', ...shown.map((figure) => FOLD_FIGURES[figure])],
        [
          ...folds.map((fold, index) => [
            index + 1,
            ...shown.map((figure) => figureText(fold[figure] as number)),
          ]),
          ['Mean ± sd', ...shown.map((figure) => spreadText(result[figure] as Spread))],
        ],
      ),
      rivals.text,
      `On the ${figures.rows} training events${result.equalSignals ? ', with the signals weighted equally' : ''}. --test-fraction 0 holds none back.`,
    ),
  });
};

function leaderboard({ ranked, failures }: Leaderboard, rivals: Outcome): Outcome {
  const hasSignificance = ranked.some(({ significance }) => significance !== undefined);
  const { name, title } = mainFigure(ranked[0].train);
  return {
    json: {
      classes: classNames(ranked[0]),
      models: ranked.map(({ learner, settings, train, test, fitSeconds, notes, significance }) => ({
        learner,
        settings,
        significance: significance && significance.value,
        significanceError: significance?.error,
        train: figuresOf(train),
        test: test && figuresOf(test),
        fitSeconds,
        notes,
      })),
      ...rivals.json,
      failures,
    },
    text: paragraphs(
      table(
        [
          'Model',
          ...(hasSignificance ? ['Out-of-fold Z'] : []),
          `Test ${title}`,
          ...(name === 'auc' ? ['Test accuracy'] : []),
          `Training ${title}`,
          'Seconds',
        ],
        ranked.map(({ learner, train, test, fitSeconds, significance: z }) => [
          learner,
          ...(hasSignificance ? [z ? withError(z.value, z.error, 2) : '-'] : []),
          test ? estimateText(mainFigure(test)) : '-',
          ...(name === 'auc' ? [test && 'accuracy' in test ? fixed(test.accuracy) : '-'] : []),
          figureText(mainFigure(train).value),
          fixed(fitSeconds, 2),
        ]),
      ),
      rivals.text,
      ranked.flatMap(({ learner, notes }) => notes.map((note) => `${learner}: ${note}`)).join('\n'),
      failures.map(({ learner, message }) => `${learner} failed: ${message}`).join('\n'),
    ),
  };
}

export const compare: Command<'compare'> = async (engine, flags) => {
  const names = await setLearners(engine, flags);
  await loadForEvaluation(engine, flags);
  await constructIfAsked(engine, flags);
  const { leaderboardOf } = await import('../../../engine/models.ts');
  const kind = targetKindOf(engine.session.analysis);
  const able = (await engine.api.learners({}))
    .filter((method) => learns(method, kind))
    .map(({ name }) => name);
  const trainings = await engine.api.trainAll({ learners: flags.models ? names : able });
  const board = await leaderboardOf(engine, trainings, flags.metric);
  const [best] = board.ranked;
  return withFindings(engine, leaderboard(board, await rivalsOutcome(engine, best.id, best.learner)));
};

export const combine: Command<'combine'> = async (engine, flags) => {
  const names = await setLearners(engine, { models: [], ...flags });
  if (names.length < 2)
    throw new InputError('Name at least two different learners with --models, such as --models bdt mlp.');
  await loadForEvaluation(engine, flags);
  await constructIfAsked(engine, flags);
  const children = names.map((learner) => ({ kind: 'learner' as const, learner }));
  const model = { kind: flags.method, children };
  const id = await orderModel(engine, flags.retrain ? { kind: 'retrain', children: [model] } : model);
  return modelOutcome(engine, id, flags);
};

export const retrain: Command<'retrain'> = async (engine, flags) => {
  await loadForTraining(engine, flags);
  const id = await orderModel(engine, { kind: 'retrain', children: [flags.design ?? { kind: 'learner' }] });
  return modelOutcome(engine, id, flags);
};

export const learners: Command<'learners'> = async (engine, { names }) => {
  const { findLearner } = await import('../../../learners/index.ts');
  const all = await engine.api.learners({});
  const named = names.map((name) => findLearner(name));
  const settingsTables = named.map(({ settings }) =>
    table(
      ['Setting', 'Default', 'Takes', 'Meaning'],
      Object.entries(settings).map(([name, setting]) => [
        name,
        String(setting.default),
        allowedValues(setting),
        setting.help,
      ]),
    ),
  );
  return {
    json: { learners: named.length > 0 ? named : all },
    text:
      paragraphs(...settingsTables) ||
      table(
        ['Name', 'Learner', 'Use'],
        all.map(({ name, title, summary }) => [name, title, summary]),
      ),
  };
};
