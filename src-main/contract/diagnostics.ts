// Each diagnostic of a trained model is declared here once, for the window, the report and the `study` command.
import type { Analysis } from './analysis.ts';
import { shapedSpectators } from './data/twins.ts';
import { type Design, findNode } from './design.ts';
import type { OptionsOf, ResultOf, Run, RunName } from './runs/index.ts';
import type { TargetKind } from './target.ts';

/** The model that a diagnostic is about. */
export interface DiagnosedModel {
  run: Pick<Run, 'id' | 'canRefit'>;
  analysis: Analysis;
  hasTestEvents: boolean;
  design: Design;
  target: TargetKind;
  /** The most useful come first, where they have been ranked. */
  features: string[];
  /** The cut of the signal on show and the loosest of all the signals', or null while they are not known. */
  cuts: Record<'chosen' | 'loosest', number> | null;
}

export interface Diagnostic<K extends RunName = RunName> {
  kind: K;
  /** The window starts a quick one unasked. The report runs a slow one too, except of a blend, but a slowest one must have been run. */
  cost: 'quick' | 'slow' | 'slowest';
  /** By default it is for two classes, and for the discriminant of several. */
  targets?: TargetKind[];
  /** Without this it applies to every model of those targets. */
  applies?(model: DiagnosedModel): boolean;
  /** Which cut becomes the option `cut`. */
  cut?: 'chosen' | 'loosest';
  /** The options that it has until the user chooses others. */
  defaults?(model: DiagnosedModel): Partial<OptionsOf<K>>;
  /** Where diagnostics share a kind of run, this tells which of those runs are its own. */
  owns?(options: Run<K>['options']): boolean;
  /** It measures a model against the option `other`. The report runs it for each model beside its own. */
  compares?: true;
  /** A report holds no events. This takes them out of the result, and null leaves the diagnostic out. */
  forReport?: { trim(result: ResultOf<K>): ResultOf<K> }['trim'] | null;
}

const diagnostic = <K extends RunName>(declaration: Diagnostic<K>): Diagnostic<K> => declaration;

export const canRefit = ({ run }: Pick<DiagnosedModel, 'run'>): boolean => run.canRefit;

const isFlat = ({ design }: DiagnosedModel): boolean => findNode(design, 'flat') !== undefined;
export const appliesTo = (
  { targets = ['binary', 'multiclass'], applies }: Diagnostic,
  model: DiagnosedModel,
): boolean => targets.includes(model.target) && (applies?.(model) ?? true);

const ANY: TargetKind[] = ['binary', 'multiclass', 'regression'];

const dependenceOn = (count: number): Diagnostic<'dependence'> => ({
  kind: 'dependence',
  targets: count === 1 ? ANY : undefined,
  cost: 'quick',
  applies: ({ features }) => features.length >= count,
  defaults: ({ features }) => ({ features: features.slice(0, count) }),
  owns: ({ features }) => features.length === count,
  forReport: (result) => ({ ...result, events: [] }),
});

export const diagnostics = {
  compareModels: diagnostic({
    kind: 'compareModels',
    targets: ANY,
    cost: 'quick',
    applies: ({ hasTestEvents }) => hasTestEvents,
    compares: true,
  }),
  rivals: diagnostic({
    kind: 'rivals',
    cost: 'quick',
    applies: ({ analysis }) => analysis.rivals.length > 0,
  }),
  shapley: diagnostic({
    kind: 'shapley',
    targets: ['binary'],
    cost: 'quick',
    forReport: (result) => ({ ...result, events: [], columns: [] }),
  }),
  explainEvent: diagnostic({ kind: 'explainEvent', targets: ['binary'], cost: 'quick', forReport: null }),
  importance: diagnostic({ kind: 'importance', targets: ANY, cost: 'slow', applies: canRefit }),
  sculpting: diagnostic({
    kind: 'sculpting',
    cost: 'quick',
    applies: ({ analysis }) => shapedSpectators(analysis).length > 0,
    cut: 'chosen',
    owns: ({ of }) => of === undefined,
  }),
  windowYields: diagnostic({
    kind: 'windowYields',
    cost: 'quick',
    applies: ({ analysis }) => analysis.evaluation.window !== undefined,
  }),
  flatnessCost: diagnostic({
    kind: 'flatnessCost',
    cost: 'slow',
    applies: (model) => isFlat(model) && canRefit(model) && !model.analysis.parameter,
  }),
  flatness: diagnostic({
    kind: 'flatness',
    cost: 'quick',
    applies: (model) => isFlat(model) || (model.analysis.spectators.length > 0 && !model.analysis.target),
  }),
  mismodelling: diagnostic({
    kind: 'mismodelling',
    cost: 'quick',
    applies: ({ analysis }) => analysis.samples.some(({ role }) => role === 'data'),
    // Data are blinded for all the signals at once.
    cut: 'loosest',
  }),
  efficiencyCurve: diagnostic({
    kind: 'efficiencyCurve',
    cost: 'quick',
    cut: 'chosen',
    defaults: ({ analysis, features }) => ({ column: analysis.spectators[0] ?? features[0] }),
  }),
  response: diagnostic({ kind: 'response', targets: ['regression'], cost: 'quick' }),
  dependence: dependenceOn(1),
  regions: dependenceOn(2),
  treeView: diagnostic({
    kind: 'treeView',
    targets: ['binary'],
    cost: 'quick',
    defaults: () => ({ index: 0 }),
  }),
  treeEvents: diagnostic({ kind: 'treeEvents', targets: ['binary'], cost: 'quick', forReport: null }),
  crossValidate: diagnostic({ kind: 'crossValidate', targets: ANY, cost: 'slow', applies: canRefit }),
  categories: diagnostic({
    kind: 'categories',
    targets: ANY,
    cost: 'slow',
    applies: (model) => canRefit(model) && findNode(model.design, 'category') !== undefined,
  }),
  scan: diagnostic({
    kind: 'scan',
    cost: 'slow',
    applies: (model) => canRefit(model) && findNode(model.design, 'parameter') !== undefined,
  }),
  learningCurve: diagnostic({ kind: 'learningCurve', targets: ANY, cost: 'slow', applies: canRefit }),
  settingCurve: diagnostic({ kind: 'settingCurve', targets: ANY, cost: 'slowest', applies: canRefit }),
  refitBand: diagnostic({ kind: 'refitBand', cost: 'slowest', applies: canRefit }),
};

export type DiagnosticName = keyof typeof diagnostics;
export type KindOf<Name extends DiagnosticName> = (typeof diagnostics)[Name]['kind'];

/** The IDs of a model and of the run that is its diagnostic of that name. */
export type DiagnosticRun = Record<'name' | 'model' | 'run', string>;

/** The options of its run, with the user's choices in the place of the defaults. Null if it still lacks its cut. */
export function optionsFor(
  { cut, defaults }: Diagnostic,
  model: DiagnosedModel,
  choices: object = {},
): object | null {
  const atCut = cut && { cut: model.cuts?.[cut] };
  const options = { ...atCut, ...defaults?.(model), ...choices, model: model.run.id };
  return cut && options.cut === undefined ? null : options;
}
