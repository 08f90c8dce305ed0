// A design says what to train. It is a tree of plain data, and `learners/fit.ts` turns it into a model.
import type { Flat } from './flat.ts';
import { groupName } from './groups.ts';
import type { Analysis, Category } from './analysis.ts';
import type { Parameter } from './recipe.ts';
import type { SettingValues } from './settings.ts';

/** A learner and its settings, as users type them. */
export interface LearnerChoice {
  learner: string;
  settings: SettingValues;
}

/** What each kind of node holds. A node that is written elsewhere adds itself by declaration merging. */
export interface DesignNodes {
  /** It keeps all the settings that were typed, so that they can be shown and typed again. */
  learner: LearnerChoice;
  filter: { rule: 'majority' | 'consensus'; children: [Design] };
  bag: { draw: 'downsampled' | 'cv'; count: number; children: [Design] };
  kfold: { count: number; children: [Design] };
  /** The child is fitted once for each value of the column. */
  category: Category & { children: [Design] };
  /** The child learns from the signal's own values of the parameter, and from values drawn for the background. */
  parameter: Parameter & { children: [Design] };
  /** Trees are added to the child's margins to make them flat. */
  flat: Flat & { children: [Design] };
  average: { children: Design[] };
  stack: { children: Design[] };
  /**
   * Each child is fitted on the first `fits` of the folds, and its member says how much the mean of those margins counts.
   * With `events`, all see only so many events.
   */
  blend: {
    folds: number;
    events?: number;
    members: { weight: number; fits: number; seed: number }[];
    children: Design[];
  };
}

export type DesignKind = keyof DesignNodes;

/** A child that names its `features` is a model of its own. Any other takes its parent's columns and weights. */
export type Design<K extends DesignKind = DesignKind> = {
  [Kind in K]: { kind: Kind; features?: string[] } & DesignNodes[Kind];
}[K];

export const DEFAULT_MEMBERS = 5;

/** The design that `filter=`, `ensemble=` and `members=` describe. A bad value is refused when it is fitted. */
export function designOf({ learner, settings }: LearnerChoice): Design {
  const [rule, draw] = [settings.filter, settings.ensemble].map((value) => String(value).toLowerCase());
  const count = Number(settings.members ?? DEFAULT_MEMBERS);
  const alone: Design = { kind: 'learner', learner, settings };
  // Each member filters for itself, so that no label of the fold that it leaves out has a say in it.
  const member: Design =
    rule === 'majority' || rule === 'consensus' ? { kind: 'filter', rule, children: [alone] } : alone;
  if (draw === 'kfold') return { kind: 'kfold', count, children: [member] };
  return draw === 'downsampled' || draw === 'cv' ? { kind: 'bag', draw, count, children: [member] } : member;
}

/** Makes a design flat. Each member of a k-fold model is corrected by itself, so that it still never sees its own fold. */
export function flattened(flat: Flat | null, design: Design): Design {
  if (!flat) return design;
  if (design.kind === 'kfold' || design.kind === 'parameter')
    return { ...design, children: [flattened(flat, design.children[0])] };
  return { kind: 'flat', ...flat, children: [design] };
}

/** The design within a flat one, and any other as it is. */
export const uncorrected = (design: Design): Design => (design.kind === 'flat' ? design.children[0] : design);

/** Each model keeps its own features within the combination. */
export const combinationOf = (
  kind: 'average' | 'stack',
  models: { design: Design; features: string[] }[],
): Design => ({ kind, children: models.map(({ design, features }) => ({ ...design, features })) });

export function learnersOf(design: Design): LearnerChoice[] {
  if (design.kind !== 'learner') return design.children.flatMap(learnersOf);
  return [{ learner: design.learner, settings: design.settings }];
}

/** All the nodes of a kind within a design, where none lies within another. */
export function nodesOf<K extends DesignKind>(design: Design, kind: K): Design<K>[] {
  if (design.kind === kind) return [design as unknown as Design<K>];
  return design.kind === 'learner' ? [] : design.children.flatMap((child) => nodesOf(child, kind));
}

export const findNode = <K extends DesignKind>(design: Design, kind: K): Design<K> | undefined =>
  nodesOf(design, kind).at(0);

/** Whether its children are models of their own, as those of an average, a stack and a blend are. */
export const isCombination = (design: Design): boolean =>
  design.kind === 'flat'
    ? isCombination(design.children[0])
    : design.kind !== 'learner' && design.children.some(({ features }) => features);

/** The inverse of `designOf`. A combination goes by the name of its kind, and has no settings of its own. */
export const choiceOf = (design: Design): LearnerChoice =>
  isCombination(design) ? { learner: uncorrected(design).kind, settings: {} } : learnersOf(design)[0];

/** Whether its classes weigh the same in training. */
export const isBalanced = (design: Design): boolean =>
  String(choiceOf(design).settings.balance).toLowerCase() !== 'none';

/** The setting that says how signal samples weigh against each other in whatever learns from them. */
export interface SignalWeighting {
  signals?: unknown;
  /** Each value of this gets the same weight, and the background draws from them. */
  parameter?: Parameter;
}

/** Alternative signals are each judged alone, so their cross-sections must not decide what is learned. */
export function signalWeighting({ samples, evaluation, target }: Analysis): { signals?: 'equal' } {
  if (target) return {};
  const signals = samples.filter(({ role }) => role === 'signal' || role === 'labelled');
  // A signal's test sample is no alternative to it.
  const trained = signals.filter(({ use }) => use !== 'test');
  return new Set(trained.map(groupName)).size > 1 && !evaluation.sumSignals ? { signals: 'equal' } : {};
}

/** The weighting that all its learners share. Where they differ, each must start from the physical weights. */
export function weightingOf(design: Design): SignalWeighting {
  const isEqual = learnersOf(design).every(({ settings }) => settings.signals === 'equal');
  const node = findNode(design, 'parameter');
  return {
    ...(isEqual && { signals: 'equal' }),
    ...(node && { parameter: { name: node.name, input: node.input } }),
  };
}
