import type { CommandName } from '../../../engine/flags/index.ts';
import type { Command } from '../command.ts';
import { auto } from './auto.ts';
import { construct } from './construct.ts';
import { apply } from './apply.ts';
import { convert, example } from './convert.ts';
import { correlate } from './correlate.ts';
import { explain } from './explain.ts';
import { inspect } from './inspect.ts';
import { evaluate, exportModel, importModel } from './model-file.ts';
import { rank } from './rank.ts';
import { reweight } from './reweight.ts';
import { run } from './run.ts';
import { select } from './select.ts';
import { study } from './study.ts';
import { submit } from './submit.ts';
import { combine, compare, cv, learners, retrain, train } from './train.ts';
import { tune } from './tune.ts';

/** They are in the order that `--help` lists them. The table of flags has each one's flags under its name. */
export const commands: { [Name in CommandName]: [run: Command<Name>, description: string] } = {
  example: [example, 'write the built-in toy quark and gluon jets'],
  inspect: [inspect, 'show what was read, and what looks wrong'],
  convert: [convert, 'write the events after cuts and formulas; --features and --ignore choose the columns'],
  apply: [apply, 'score every row of new files with a saved model'],
  explain: [explain, 'write how much each feature adds to the margin of every row, as Shapley values'],
  rank: [rank, 'rank the features against shuffled copies of themselves'],
  correlate: [correlate, 'correlations between the features, and their principal components'],
  select: [select, 'choose the features worth training on'],
  construct: [construct, 'find formulas worth adding to the features'],
  reweight: [reweight, 'learn factors that take simulation to data, or any sample to another'],
  train: [train, 'train a classifier, and measure it on held-out events'],
  cv: [cv, 'cross-validate a classifier on the training events'],
  tune: [tune, 'search for the best settings by cross-validation, then train and test with them'],
  compare: [compare, 'train every learner in turn, and rank them on the same held-out events'],
  combine: [combine, 'train several learners, and average or stack them into one model'],
  retrain: [retrain, 'measure a classifier on held-out events, then train it again on all events'],
  auto: [auto, 'construct and select features, try many models, and blend the best'],
  evaluate: [
    evaluate,
    'measure a saved model on labelled events: all of them, unless a test sample is asked for',
  ],
  study: [study, 'print the numbers behind any plot of the app, as JSON'],
  export: [
    exportModel,
    "write a model for an experiment's software, with test vectors, a model card and a snippet",
  ],
  import: [importModel, 'make a model file from a TMVA BDT, or an XGBoost or LightGBM model'],
  run: [run, 'replay a saved session or an analysis file, on the same files or on new ones'],
  submit: [submit, "do a packed folder's trials as batch jobs"],
  learners: [learners, 'list the learners, or the settings of the named ones'],
};
