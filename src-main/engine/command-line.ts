// The command that does what a click in the window does.
import { isDeepStrictEqual } from 'node:util';
import type { Analysis } from '../contract/analysis.ts';
import { dataCalls } from '../contract/data/calls.ts';
import { InputError } from '../contract/errors.ts';
import { evaluatedNames } from '../contract/evaluation.ts';
import { parseInput } from '../contract/parse.ts';
import { candidatesOf, givenSettings, QUICK_LEARNER } from '../contract/runs/features/selection.ts';
import { runKinds, type RunName } from '../contract/runs/index.ts';
import { learnerChoice } from '../contract/runs/train.ts';
import type { Axis } from '../contract/runs/tune.ts';
import type { Workbench } from './chosen-cut.ts';
import { applyArguments, dataArguments } from './data/arguments.ts';

type Action = RunName | 'auto' | 'inspect' | 'convert';
type Options = Record<string, unknown>;
type Words = (options: Options, analysis: Analysis) => string[];

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** `--name value` for each value that is given, and `--name` alone for true. */
function flags(values: Options): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    if (value === undefined || value === null || value === false) return [];
    return value === true ? [`--${name}`] : [`--${name}`, String(value)];
  });
}

function pairs(flag: string, values: object, spell: (value: never) => string = String): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [flag, `${name}=${spell(value as never)}`],
  );
}

const learnerWords: Words = (options, analysis) => {
  const { learner, settings } = learnerChoice(analysis, options.learner as string | undefined);
  return ['--model', learner, ...pairs('--set', settings)];
};

/** What the evaluation holds for samples that have gone, or that are summed, has no effect and no flag. */
function evaluationWords(analysis: Analysis): string[] {
  const { workingPoint, signalCuts, signal, expected, sampleYields, systematic, unblinded } =
    analysis.evaluation;
  const { signals, simulated } = evaluatedNames(analysis);
  const among = (names: string[], values: object): object =>
    Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
  return [
    ...flags({
      'cut-at':
        'score' in workingPoint
          ? workingPoint.score
          : 'efficiency' in workingPoint
            ? `efficiency=${workingPoint.efficiency}`
            : workingPoint.kind,
      'for-signal': signals.find((name) => name === signal),
      expected: (expected?.signal ?? expected?.background) && [expected?.signal, expected?.background].join(),
      systematic: systematic || null,
      unblind: unblinded,
    }),
    ...pairs('--cut-for', among(signals, signalCuts)),
    ...pairs('--expected', among(simulated, sampleYields)),
  ];
}

function spellAxis(axis: Axis): string {
  if (!('values' in axis)) return `${axis.low}..${axis.high}${axis.scale ? `:${axis.scale}` : ''}`;
  return axis.values.some((value) => String(value).includes(','))
    ? `${axis.values.join(';')};`
    : axis.values.join(',');
}

const trainingWords: Words = (options, analysis) => [
  ...learnerWords(options, analysis),
  ...evaluationWords(analysis),
];

/** The runs that have a command of their own: its name, then its flags. `study` covers the others. */
const commands: Partial<Record<Action, Words>> = {
  inspect: () => ['inspect'],
  convert: ({ out }) => ['convert', ...flags({ out })],
  auto: ({ seconds }, analysis) => ['auto', ...flags({ seconds }), ...evaluationWords(analysis)],
  train: (options, analysis) => ['train', ...trainingWords(options, analysis)],
  retrain: (options, analysis) => ['retrain', ...trainingWords(options, analysis)],
  crossValidate: ({ folds, repeats, learner }, analysis) => [
    'cv',
    ...learnerWords({ learner }, analysis),
    ...flags({ folds, repeats }),
  ],
  tune: ({ learner, over = {}, ...search }, analysis) => [
    'tune',
    ...trainingWords({ learner }, analysis),
    ...flags(search),
    ...pairs('--over', over as Options, spellAxis),
  ],
  rank: (_, analysis) => ['rank', ...flags(givenSettings(analysis, 'probes'))],
  correlate: (options) => ['correlate', ...flags(options)],
  select: ({ selector }, analysis) => [
    'select',
    '--method',
    String(selector),
    ...pairs('--set', givenSettings(analysis, String(selector))),
  ],
};

/** The analyses of models that one command is to train again. */
function onSameFeatures({ runs }: Workbench, models: string[]): Analysis[] {
  const members = models.map((id) => runs.analysisFor(runs.record(id)));
  if (members.every(({ features }) => isDeepStrictEqual(features, members[0].features))) return members;
  throw new InputError('One command cannot train models on different features.');
}

function combineWords(engine: Workbench, models: string[], method: unknown): string[] {
  const members = onSameFeatures(engine, models);
  const choices = members.map((member) => learnerChoice(member));
  if (new Set(choices.map(({ learner }) => learner)).size < models.length) {
    throw new InputError('One command cannot combine two models of the same learner.');
  }
  const settings = choices.flatMap(({ learner, settings }) =>
    Object.entries(settings).map(([name, value]) => [`${learner}.${name}`, value]),
  );
  return [
    'combine',
    ...dataArguments(members[0]),
    ...['--models', ...choices.map(({ learner }) => learner), ...flags({ method })],
    ...pairs('--set', Object.fromEntries(settings)),
    ...evaluationWords(members[0]),
  ];
}

/** These ignore which features are ticked. */
const READ_EVERY_FEATURE: Action[] = [
  'inspect',
  'convert',
  'rank',
  'screenPairs',
  'redundancy',
  'correlate',
  'components',
  'select',
  'compareSets',
];

function wordsOf(engine: Workbench, kind: Action, { model, other, ...options }: Options): string[] {
  if (kind === 'combine') return combineWords(engine, options.models as string[], options.method);
  const { runs, session } = engine;
  const analysis = typeof model === 'string' ? runs.analysisFor(runs.record(model)) : session.analysis;
  const candidates = candidatesOf(analysis, options.without as string[] | undefined);
  const events = dataArguments(analysis, READ_EVERY_FEATURE.includes(kind) ? candidates : undefined);
  if (kind === 'compareSets')
    options.sets = runKinds.compareSets.request(
      analysis,
      runKinds.compareSets.options.parse(options),
      [],
    ).input.sets;
  const own = commands[kind]?.(options, analysis);
  if (own) return [own[0], ...events, ...own.slice(1)];
  const rival =
    typeof other === 'string' ? learnerChoice(onSameFeatures(engine, [other, String(model)])[0]) : undefined;
  const spell = (value: unknown): string => JSON.stringify(value);
  return [
    'study',
    kind,
    ...events,
    ...trainingWords(options.learner === QUICK_LEARNER ? {} : options, analysis),
    ...pairs('--option', { ...options, other: rival }, spell),
  ];
}

/** Trains a run's model again, on the analysis as it then was. */
function modelWords(engine: Workbench, id: string): string[] {
  const { kind, options, used } = engine.runs.record(id);
  if (kind === 'outsideModel' || used.some((member) => member.kind !== 'train'))
    throw new InputError('No one command trains this model. Save it, and give the command that file.');
  return wordsOf(engine, kind, kind === 'train' ? { model: id } : { ...options });
}

const spelt = (...commands: string[][]): string =>
  commands.map((words) => ['separatrix', ...words].map(quote).join(' ')).join(' && ');

/** `export` and `apply` read a model file, so a model of the session is first trained into one beside `out`. */
function withModelFile(
  engine: Workbench,
  id: string,
  out: unknown,
  words: (path: string) => string[],
): string {
  const path = `${out}.model.json`;
  return spelt([...modelWords(engine, id), '--out', path], words(path));
}

/** Quoted for a POSIX shell. `outputs` trains a model again, with flags for the files to write. */
export function commandLine(
  engine: Workbench,
  kind: Action | 'outputs' | 'export' | 'apply',
  given: unknown,
): string {
  const options = (given ?? {}) as Options;
  const { model, ...rest } = options;
  if (kind === 'outputs') return spelt([...modelWords(engine, String(model)), ...flags(rest)]);
  if (kind === 'export')
    return withModelFile(engine, String(model), rest.out, (path) => ['export', path, ...flags(rest)]);
  if (kind !== 'apply') return spelt(wordsOf(engine, kind, options));

  const order = parseInput(dataCalls.applyModel.input, options);
  const apply = (path: string): string[] => ['apply', ...applyArguments({ ...order, model: { path } })];
  return 'path' in order.model
    ? spelt(apply(order.model.path))
    : withModelFile(engine, order.model.run, order.out ?? 'scores', apply);
}
