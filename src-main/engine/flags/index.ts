// The table of flags: for each command, its arguments and flags, in the order of its help.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { SCORE, scoreNameFor, scoreNameSchema } from '../../contract/apply.ts';
import type { ApplyOptions } from '../../contract/data/calls.ts';
import { diagnostics } from '../../contract/diagnostics.ts';
import { WALKS } from '../../contract/model/classifier.ts';
import { SIGNIFICANCE } from '../../contract/fit.ts';
import { sentinelText } from '../../contract/recipe.ts';
import { MEASURES, rankingSettings } from '../../contract/runs/features/ranking.ts';
import { givenSettings } from '../../contract/runs/features/selection.ts';
import { CORRELATION_METHODS, POPULATIONS } from '../../contract/runs/features/structure.ts';
import { runKinds } from '../../contract/runs/index.ts';
import { MAX_MODELS } from '../../contract/runs/portfolio.ts';
import { learnerChoice } from '../../contract/runs/train.ts';
import { type Axis, MAX_BATCH, SEARCHES } from '../../contract/runs/tune.ts';
import { lossIn } from '../../contract/target.ts';
import { parseVariation, variationText } from '../../contract/variations.ts';
import { findMetric, metrics } from '../../metrics/index.ts';
import { clusterFlags, placementFlags } from './cluster.ts';
import { dataFlags, printRenames } from './data.ts';
import {
  type Action,
  flag,
  type Flags,
  integerBetween,
  InvalidValue,
  numberBetween,
  type Pair,
  pairOf,
  parseJsonOrText,
  parsePair,
  printPairs,
  refusedAsValue,
  type ValuesOf,
} from './flag.ts';
import { flatFlags } from './flat.ts';
import {
  designFlag as design,
  evaluationFlags,
  fitFlags,
  learnerFlags,
  outputFlags,
  printLearnerSettings,
  settingsFlag,
  windowFlags,
} from './model.ts';
import { parseValues } from './routing.ts';

/** The app and every command take these. */
export const engineFlags = {
  seed: flag('<n>', 'the seed of the split and of every random choice (default: 1)', {
    parse: integerBetween(0, 2 ** 32 - 1),
    print: ({ analysis }) => analysis.seed,
  }),
  threads: flag('<n>', 'the threads to use (default: all)', { parse: integerBetween(1, 1024) }),
} as const satisfies Flags;

export const commonFlags = { ...engineFlags, json: { help: 'print one JSON object instead of a table' } };

export const appFlags = {
  files: { positional: true, takes: '[files...]', help: 'files to open in the app' },
  ...engineFlags,
  browser: { help: 'serve the app to a browser instead of opening its own window' },
  port: flag('<n>', 'the port to serve it on (default: any free one)', { parse: integerBetween(0, 65535) }),
  open: { negated: true, help: 'print the address without starting a browser' },
} as const satisfies Flags;

const inputFile = { positional: true, takes: '<file>', file: 'input' } as const;
const modelFile = { ...inputFile, takes: '<model>', help: 'a model file' } as const;
const outputFile = { takes: '<file>', required: true, file: 'output' } as const;
const eventsFile = { ...outputFile, help: 'a .parquet, .csv or .root file' } as const;
const folds = { takes: '<n>', parse: integerBetween(2, 100) } as const;
const construct = { help: 'first add the formulas that the construct command finds' } as const;
const trainingFlags = { ...dataFlags, ...learnerFlags, ...flatFlags, construct, ...evaluationFlags };

const severalSettings = {
  takes: '<model.name=value...>',
  help: 'settings of the learners, such as bdt.depth=4',
  repeated: true,
} as const;

const applying = ({ options }: Action): ApplyOptions => options as ApplyOptions;

/** Reads `A,B,C`, or `A;B` for a setting that is itself a list, or `LOW..HIGH` with an optional `:log` or `:linear`. */
function parseAxis(text: string): Axis {
  const range = /^(.+?)\.\.(.+?)(?::(log|linear))?$/.exec(text);
  if (!range) return { values: text.split(text.includes(';') ? ';' : ',').filter(Boolean) };
  return { low: Number(range[1]), high: Number(range[2]), scale: range[3] as 'log' | 'linear' | undefined };
}

function printAxis(axis: Axis): string {
  if (!('values' in axis)) return `${axis.low}..${axis.high}${axis.scale ? `:${axis.scale}` : ''}`;
  return axis.values.some((value) => String(value).includes(','))
    ? `${axis.values.join(';')};`
    : axis.values.join(',');
}

function parseScoreName(text: string): string {
  const { error } = scoreNameSchema.safeParse(text);
  if (error) throw new InvalidValue(error.issues[0].message);
  return text;
}

/** A folder such as `mass=300` is no name, if the whole is a file. */
function parseNamedModel(text: string): Pair {
  const [, name, path] = (existsSync(text) ? null : /^(\w+)=(.+)$/s.exec(text)) ?? [];
  return name
    ? [parseScoreName(name), path]
    : [scoreNameFor(basename(text).replace(/(\.model)?\.json$/i, '')), text];
}

const scoringFlags = {
  model: modelFile,
  paths: { ...inputFile, takes: '<files...>', help: dataFlags.files.help },
  rename: { ...dataFlags.rename, print: (action) => printRenames(applying(action).renames) },
  friends: flag('<files...>', 'a friend for each of the files: files, folders or patterns', {
    file: 'input',
    print: (action) => applying(action).friends,
  }),
  at: flag('<name=x,y>', "the values of a model's parameter to apply it at", {
    parse: parseValues,
    print(action) {
      const { at } = applying(action);
      return at && `${at.name}=${at.values.join()}`;
    },
  }),
  out: { ...outputFile, help: 'a .csv, .parquet or .root file' },
} as const satisfies Flags;

const sentinelFlags = {
  missing: {
    ...dataFlags.missing,
    help: 'a value that stands for "missing" in these files, everywhere or as VALUE:COLUMN,COLUMN',
    print: (action) => applying(action).missing.map(sentinelText),
  },
  guesses: {
    negated: true,
    help: 'do not stop at a value that looks like a sentinel that the model does not know',
    print: (action) => !applying(action).guess,
  },
} as const satisfies Flags;

export const commandFlags = {
  example: { out: eventsFile },
  inspect: dataFlags,
  convert: { ...dataFlags, out: eventsFile },
  apply: {
    ...scoringFlags,
    out: flag('<file>', 'a .csv, .parquet or .root file for all the scores', { file: 'output' }),
    outDir: flag('<folder>', 'write one file for each input here instead, with a tree for each of its trees'),
    copy: { help: 'with --out-dir: write a copy of each input with the scores added, not a friend' },
    trees: flag('<pattern>', 'the trees to score, by a name or * pattern', { repeated: true }),
    name: flag('<branch>', `the name of the score (default: ${SCORE})`, {
      parse: parseScoreName,
      print: ({ options }) => options.name !== SCORE && String(options.name),
    }),
    with: flag('<models...>', 'more models, each as FILE or NAME=FILE (default name: score_FILE)', {
      file: 'input',
      pathsOf: ([, path]: Pair) => [path],
      parse: parseNamedModel,
    }),
    variation: flag('<name=kind:text>', 'also score NAME=suffix:TEXT or NAME=tree:TREE', {
      repeated: true,
      parse: parseVariation,
      print: (action) => applying(action).variations.map(variationText),
    }),
    bestPerEvent: { help: 'add a best column, 1 for the highest score of each event' },
    event: flag('<columns...>', 'the columns that identify an event for that (default: those recognised)'),
    keep: flag('<columns...>', 'names or * patterns to copy beside the score'),
    ids: flag('<column>', "also write each class's IDs to OUT.signal.txt and OUT.background.txt", {
      print: (action) => applying(action).ids?.column,
    }),
    threshold: flag(
      '<x>',
      "add a signal column, 1 from this score up (for --ids, default: the model's cut)",
      { parse: numberBetween(0, 1) },
    ),
    ...sentinelFlags,
    addRaw: { help: 'add the log-odds beside the score, as raw_score' },
    raw: { help: 'write the score as log-odds, not between 0 and 1' },
    ...clusterFlags,
  },
  explain: {
    ...scoringFlags,
    keep: flag('<columns...>', 'names or * patterns to copy beside the values'),
    ...sentinelFlags,
    errors: {
      help: "add each value's error, as FEATURE_error",
      print: (action) => applying(action).explain?.errors,
    },
    walks: flag('<n>', `the walks of an estimate (default: ${WALKS.most}, or fewer for a slow model)`, {
      parse: integerBetween(WALKS.least, WALKS.most),
      print: (action) => applying(action).explain?.walks,
    }),
    reference: flag(
      '<files...>',
      'events to compare with, for a model that keeps none (default: those explained)',
      {
        file: 'input',
        print: (action) => applying(action).explain?.reference,
      },
    ),
  },
  rank: {
    ...dataFlags,
    measure: flag('<name>', `${MEASURES.join(', ')} (default: gain)`),
    bootstraps: flag('<n>', `the number of resamples (default: ${rankingSettings.bootstraps.default})`),
    probes: flag('<n>', `the shuffles of each feature (default: ${rankingSettings.probes.default})`),
    sigmas: flag(
      '<x>',
      `how far above its probes a kept feature is (default: ${rankingSettings.sigmas.default})`,
    ),
    pairs: { help: 'also screen for pairs that separate only together' },
    model: flag('<name>', 'also train this learner, and give its importances'),
    set: { ...settingsFlag, help: 'settings of that learner' },
  },
  correlate: {
    ...dataFlags,
    method: flag('<name>', 'the correlation', { choices: CORRELATION_METHODS, default: 'pearson' }),
    among: flag('<events>', 'one matrix only, in place of all three', { choices: POPULATIONS }),
    pca: { help: 'also give the principal components' },
  },
  select: {
    ...dataFlags,
    method: flag('<name>', 'auto, prune, probes, boruta, cfs, rfe, annealing or genetic', {
      default: 'auto',
      print: ({ options }) => String(options.selector),
    }),
    set: {
      ...settingsFlag,
      help: 'settings of the method, such as model=forest, and of that learner, such as forest.trees=50',
      print({ analysis, options }) {
        const settings = givenSettings(analysis, String(options.selector));
        return [
          ...printPairs(settings),
          ...printLearnerSettings(learnerChoice(analysis, String(settings.model))),
        ];
      },
    },
    ...placementFlags,
  },
  construct: {
    ...dataFlags,
    ...learnerFlags,
    most: flag('<n>', 'the most formulas (default: 15)', { parse: integerBetween(1, 50) }),
    searchEvents: flag('<n>', 'the most events that the search sees (default: 50000)', {
      parse: integerBetween(100, 1e9),
      print: ({ options }) => options.events as number | undefined,
    }),
  },
  reweight: {
    ...dataFlags,
    reweightIn: { ...dataFlags.reweightIn, help: 'the variables to match (default: the features)' },
    reweightOn: { ...dataFlags.reweightOn, help: 'with --save: the samples whose weight takes the factor' },
    out: flag('<file>', 'save the model, with which apply writes the factor', { file: 'output' }),
  },
  train: {
    ...trainingFlags,
    design,
    scan: {
      help: 'with --parameter: compare each value with a model of it alone, and with one that left it out',
    },
    ...outputFlags,
  },
  cv: {
    ...dataFlags,
    ...flatFlags,
    ...learnerFlags,
    design,
    construct: { help: 'construct formulas within each fold, as the construct command does' },
    folds: { ...folds, help: 'the number of folds (default: 5)' },
    repeats: flag('<n>', 'how often to deal new folds (default: 1)', { parse: integerBetween(1, 100) }),
    ...placementFlags,
  },
  tune: {
    ...trainingFlags,
    search: flag('<how>', 'how to choose trials', { choices: SEARCHES, default: 'bayes' }),
    over: flag('<name=values...>', 'what to search: NAME=A,B,C or NAME=LOW..HIGH[:log|:linear]', {
      repeated: true,
      parse: pairOf(parseAxis),
      print: ({ options }) => printPairs(options.over, printAxis),
    }),
    trials: flag('<n>', 'the number of trials (default: 30)', { parse: integerBetween(1, 1000) }),
    batch: flag('<n>', 'the trials that a Bayesian search proposes at a time (default: 1)', {
      parse: integerBetween(1, MAX_BATCH),
    }),
    folds: { ...folds, help: 'the number of folds (default: 3)' },
    metric: flag(
      '<name>',
      `what to judge the trials by: ${metrics.map(({ name }) => name).join(', ')}, mistag=X or a formula of s and b (default: auc, log-loss or rmse, by the target)`,
      {
        parse: refusedAsValue((name) => findMetric(name).name),
      },
    ),
    ...outputFlags,
    ...placementFlags,
  },
  compare: {
    ...dataFlags,
    ...flatFlags,
    models: flag('<name...>', 'the learners (default: all)'),
    set: severalSettings,
    metric: flag('<name>', 'what to rank them by (default: auc)', { choices: ['auc', SIGNIFICANCE] }),
    expected: evaluationFlags.expected,
    systematic: evaluationFlags.systematic,
    ...windowFlags,
    forSignal: { ...evaluationFlags.forSignal, help: 'the signal of that significance (default: the first)' },
    construct,
  },
  combine: {
    ...dataFlags,
    ...flatFlags,
    models: flag('<name...>', 'two or more learners'),
    set: severalSettings,
    construct,
    ...evaluationFlags,
    method: flag('<name>', 'how to combine them', { choices: ['average', 'stack'], default: 'stack' }),
    retrain: { help: 'then retrain on all events, keeping the earlier estimate' },
    ...outputFlags,
  },
  retrain: { ...trainingFlags, design, ...outputFlags },
  auto: {
    ...dataFlags,
    ...flatFlags,
    ...evaluationFlags,
    ...outputFlags,
    set: {
      ...settingsFlag,
      help: "a regression's loss and quantiles",
      print: ({ analysis }) =>
        analysis.target?.kind === 'values' && printPairs(lossIn(learnerChoice(analysis).settings)),
    },
    outBdt: flag('<file>', 'also train the best single BDT, and save it', { file: 'output' }),
    seconds: flag('<n>', 'the time budget', { parse: numberBetween(1, 86_400), default: 60 }),
    trials: flag('<n>', 'the most models to try', { parse: integerBetween(1, MAX_MODELS) }),
    construct: {
      negated: true,
      help: 'add no formulas',
      print: ({ options }) => options.construct === false,
    },
  },
  evaluate: { model: modelFile, ...dataFlags, ...evaluationFlags, ...fitFlags },
  study: {
    kind: {
      positional: true,
      takes: '<kind>',
      help: '',
      choices: Object.keys({ ...runKinds, ...diagnostics }),
    },
    ...trainingFlags,
    design,
    option: {
      ...settingsFlag,
      help: 'options of the study',
      parse: pairOf(parseJsonOrText),
      print: ({ options }) => printPairs(options.option, (value) => JSON.stringify(value)),
    },
  },
  export: {
    model: modelFile,
    format: { takes: '<name>', required: true, help: 'onnx, cpp, python, xgboost, tmva or cuts' },
    out: { ...outputFile, help: 'the files that go with it take this name, with further endings' },
    raw: { help: 'for onnx: give the log-odds, not a score between 0 and 1' },
  },
  import: {
    path: {
      ...inputFile,
      help: 'TMVA weights in XML, an XGBoost model in JSON or UBJSON, or a LightGBM model in text',
    },
    out: { ...outputFile, help: 'the model file to write' },
    features: flag('<columns...>', "the columns to feed it, in order (default: the file's own names)"),
  },
  run: {
    path: { ...inputFile, help: 'a .separatrix session, or an analysis as JSON' },
    ...outputFlags,
    replace: flag('<old=new>', 'read another file in place of one of its own', {
      repeated: true,
      file: 'input',
      pathsOf: ([, path]: Pair) => [path],
      parse: parsePair,
    }),
    reload: { help: 'read files that have changed afresh' },
    save: { ...dataFlags.save, help: 'save the replayed session' },
  },
  submit: {
    folder: { positional: true, takes: '<folder>', help: 'a folder that --pack wrote' },
    ...clusterFlags,
  },
  learners: { names: { positional: true, takes: '[names...]', help: '' } },
} as const satisfies Record<string, Flags>;

export type CommandName = keyof typeof commandFlags;
export type FlagsOf<Name extends CommandName> = ValuesOf<(typeof commandFlags)[Name] & typeof commonFlags>;
