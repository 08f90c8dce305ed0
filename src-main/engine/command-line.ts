// The command that does what a click in the window does.
import { isDeepStrictEqual } from 'node:util';
import { type Analysis, chosenFeatures, type Sample } from '../contract/analysis.ts';
import type { ProductionOrder } from '../contract/apply.ts';
import { type ApplyOptions, dataCalls } from '../contract/data/calls.ts';
import { isAdjusted } from '../contract/evaluation.ts';
import { parseInput } from '../contract/errors.ts';
import { withoutProposed } from '../contract/runs/features/construction.ts';
import { candidatesOf, givenSettings, QUICK_LEARNER } from '../contract/runs/features/selection.ts';
import { type OptionsOf, runKinds, type RunName } from '../contract/runs/index.ts';
import { appliedReweighting } from '../contract/runs/reweight.ts';
import type { StatedModel } from '../contract/stated-model.ts';
import { aliasesOf } from '../inspection/request/samples.ts';
import type { Workbench } from './chosen-cut.ts';
import { type Action, type Flags, printFlags } from './flags/flag.ts';
import { commandFlags, type CommandName, engineFlags } from './flags/index.ts';
import { printLearnerSettings } from './flags/model.ts';
import { beforeFromData } from './flags/remedies.ts';
import type { Runs } from './runs.ts';
import { shellLine } from './shells.ts';
import { statedModel } from './stated-model.ts';

type Options = Action['options'];
/** A command, and what its flags are printed from. */
type Order = [name: CommandName, analysis: Analysis, options: Options];
type Kind = RunName | 'auto' | 'inspect' | 'convert';

/** Flags cannot say everything, and some names would be misread in them. */
function fitsFlags(analysis: Analysis): boolean {
  const { samples, label, renames, formulas, sentinels, distinctBy, eventId, spectators, features } =
    analysis;
  const uses = [...new Set(samples.filter(({ role }) => role !== 'data').map(({ use }) => use))]
    .sort()
    .join();
  const isAddressable = (sample: Sample): boolean =>
    isDeepStrictEqual(
      samples.filter((other) => aliasesOf(other).includes(sample.name)),
      [sample],
    );
  const { sampleYields, signalCuts, signal } = analysis.evaluation;
  const evaluated = [signal, ...Object.keys({ ...sampleYields, ...signalCuts })];
  const adjusted = samples.filter(
    (sample) => isAdjusted(sample) || sample.cut !== undefined || sample.sources[0].friends?.length,
  );
  const values = [...(label?.signal ?? []), ...(label?.background ?? [])];
  const names = [
    ...[...features, ...eventId, ...spectators, ...sentinels.flatMap(({ columns }) => columns ?? [])],
    ...(analysis.copiesBy ?? []),
    ...analysis.unusedLists,
    ...analysis.particles.flatMap(({ name, columns }) => [name, ...Object.values(columns)]),
    ...analysis.rivals,
    ...(appliedReweighting(analysis)?.variables ?? []),
    ...[...formulas, ...adjusted].map(({ name }) => name),
    ...renames.flatMap(({ from, to }) => [from, to]),
  ];
  return (
    ['', 'split', 'test,train'].includes(uses) &&
    samples.every(({ sources, ignoreTreeWeight }) => sources.length === 1 && !ignoreTreeWeight) &&
    samples.every(({ group, constants }) => group === undefined && constants === undefined) &&
    adjusted.every(isAddressable) &&
    (!analysis.reweighting ||
      samples.every((sample) => isAddressable(sample) && !sample.name.startsWith('-'))) &&
    samples.filter(({ name }) => evaluated.includes(name)).every(isAddressable) &&
    analysis.variations.every(({ name }) => !/^-|=/.test(name)) &&
    features.length > 0 &&
    (distinctBy.length === 0 || isDeepStrictEqual(distinctBy, features)) &&
    samples.some(({ role }) => role === 'labelled') ===
      Boolean(label?.signal.length && label.background.length) &&
    names.every((name) => /^[^\s=,-]([^=,]*[^\s=,])?$/.test(name)) &&
    values.every((value) => !/^-\D/.test(value))
  );
}

/** The unquoted words from which the same flags parse the same analysis again. */
export function wordsOf(flags: Flags, given: Analysis, options: Options = {}): string[] {
  const analysis = { ...given, features: chosenFeatures(given), chosen: null };
  const events = beforeFromData(analysis);
  const action = { analysis, events: events && fitsFlags(events) ? events : null, options };
  // Only a command that reads events has a use for the seed.
  return printFlags('analysis' in flags ? { ...flags, ...engineFlags } : flags, action);
}

/** A lone learner is stated by its analysis's own flags. */
const designOption = (design: StatedModel): Options => (design.kind === 'learner' ? {} : { design });

/** It uses the plainest command that can state the model. */
function trainingOrder(model: StatedModel, analysis: Analysis, outputs: Options = {}): Order {
  if (model.kind === 'retrain')
    return ['retrain', analysis, { ...designOption(model.children[0]), ...outputs }];
  const members = model.kind === 'average' || model.kind === 'stack' ? model.children : [];
  const plain = members
    .filter((member) => member.kind === 'learner')
    .filter(({ features }) => isDeepStrictEqual(features, analysis.features));
  const models = [...new Set(plain.map(({ learner }) => learner))];
  if (members.length === 0 || models.length < members.length)
    return ['train', analysis, { ...designOption(model), ...outputs }];
  return [
    'combine',
    analysis,
    { models, set: plain.flatMap(printLearnerSettings), method: model.kind, ...outputs },
  ];
}

/** A model is trained again on the analysis as it then was. */
function analysisOfModel(runs: Runs, id: string): Analysis {
  const record = runs.record(id);
  return record.kind === 'retrain' ? analysisOfModel(runs, record.used[0].id) : runs.analysisFor(record);
}

/** These ignore which features are ticked. */
const READ_EVERY_FEATURE: Kind[] = [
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

/** A run that has no command of its own is a `study`. */
function orderOf({ runs, session }: Workbench, kind: Kind, { model, other, ...options }: Options): Order {
  const stated = (id: unknown): StatedModel => statedModel(runs, String(id));
  if (kind === 'combine') {
    const { models, method } = options as OptionsOf<'combine'>;
    return trainingOrder({ kind: method, children: models.map(stated) }, analysisOfModel(runs, models[0]));
  }
  const base = typeof model === 'string' ? analysisOfModel(runs, model) : session.analysis;
  const {
    learner = base.learner,
    without,
    features,
  } = options as { learner?: string; without?: string[]; features?: string[] };
  const analysis = {
    ...base,
    learner: learner === QUICK_LEARNER ? base.learner : learner,
    chosen: READ_EVERY_FEATURE.includes(kind) ? candidatesOf(base, without) : base.chosen,
  };
  const design = model ? designOption(stated(model)) : {};
  switch (kind) {
    case 'train':
      return [
        kind,
        runKinds.train.adjust?.(analysis, options) ?? analysis,
        { design: options.design, ...design },
      ];
    case 'crossValidate':
      return ['cv', { ...analysis, chosen: features ?? analysis.chosen }, { ...options, ...design }];
    case 'construct':
      return [kind, withoutProposed(analysis), options];
    case 'reweight':
      return [kind, analysis, { reweighting: { ...options, applied: [] } }];
    case 'rank':
      return [kind, analysis, givenSettings(analysis, 'probes')];
    case 'compareSets':
      options.sets = runKinds[kind].request(base, runKinds[kind].options.parse(options), []).input.sets;
  }
  if (Object.hasOwn(commandFlags, kind)) return [kind as CommandName, analysis, { ...options, ...design }];
  const option = { ...options, other: other ? stated(other) : undefined };
  return ['study', analysis, { kind, option, ...design }];
}

function ordersOf(bench: Workbench, kind: Kind | 'outputs' | 'export' | 'apply', options: Options): Order[] {
  const { runs, session } = bench;
  const training = (id: unknown, outputs: Options): Order => {
    const { kind: own, options: asked, analysis } = runs.record(String(id));
    if (own === 'reweight') return [own, analysis, { reweighting: { ...asked, applied: [] }, ...outputs }];
    return trainingOrder(statedModel(runs, String(id)), analysisOfModel(runs, String(id)), outputs);
  };
  // `export` and `apply` read a model file, so a model of the session is first trained into one beside `out`.
  const stem = String(options.out ?? options.outDir ?? 'scores').replace(/[\\/]+$/, '');
  const out = `${stem}.model.json`;
  const { model, others = [], ...rest } = options;
  if (kind === 'outputs')
    return [
      training(model, { ...rest, resultsWith: (others as string[]).map((id) => statedModel(runs, id)) }),
    ];
  if (kind === 'export') return [training(model, { out }), [kind, session.analysis, { ...rest, model: out }]];
  if (kind !== 'apply') return [orderOf(bench, kind, options)];

  const order = parseInput<ApplyOptions | ProductionOrder>(
    dataCalls['outDir' in options ? 'applyToProduction' : 'applyModel'].input,
    options,
  );
  const trainings: Order[] = [];
  const fileOf = (own: ApplyOptions['model'], path: string): string => {
    if ('path' in own) return own.path;
    trainings.push(training(own.run, { out: path }));
    return path;
  };
  const files = {
    model: fileOf(order.model, out),
    with: order.alongside.map(
      ({ name, model: own }) => `${name}=${fileOf(own, `${stem}.${name}.model.json`)}`,
    ),
  };
  if ('outDir' in order) return [...trainings, [kind, session.analysis, { ...order, ...files }]];
  const scores = order.out ?? `${order.ids?.stem ?? 'scores'}.csv`;
  return [
    ...trainings,
    [order.explain ? 'explain' : kind, session.analysis, { ...order, ...files, out: scores }],
  ];
}

/** `outputs` trains a model again, with flags for the files to write. */
export function commandLine(bench: Workbench, kind: Parameters<typeof ordersOf>[1], given: unknown): string {
  const orders = ordersOf(bench, kind, (given ?? {}) as Options);
  return shellLine(
    orders.map(([name, ...source]) => ['separatrix', name, ...wordsOf(commandFlags[name], ...source)]),
  );
}
