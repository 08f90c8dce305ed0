import { hasPhysicalYields } from '../../../src-main/contract/evaluation.ts';
import type { CutTable, Performance, RegressionPerformance } from '../../../src-main/contract/performance.ts';
import { isRegression } from '../../../src-main/contract/runs/train.ts';
import { marginOf } from '../../../src-main/statistics/scores.ts';
import type { OptionsOf, ResultOf, RunName } from '../../../src-main/contract/runs/index.ts';
import type { Rival, Separation } from '../../../src-main/contract/runs/rivals.ts';
import { hypotheses, type Hypothesis } from '../../../src-main/statistics/yields.ts';
import type { Movable } from '../../marks/Handle.svelte';
import type { ScoreAxis } from '../../plots/score-axis.ts';
import { cut } from '../../session/cut.svelte.ts';
import { type AnyModel, models, type OverlaidModel, type TrainedModel } from '../../session/models.svelte.ts';
import { runsOf, studyOf } from '../../session/runs.svelte.ts';
import { session } from '../../session/session.svelte.ts';
import type { Task } from '../../session/task.svelte.ts';
import { MORE_SERIES } from '../../theme/colors.ts';
import { formatFixed } from '../../theme/format.ts';
import { type Events, view } from './view.svelte.ts';

export const EVENT_NAMES: Record<Events, string> = {
  test: 'test',
  train: 'training',
  outOfFold: 'out-of-fold',
};

/** The chosen events, or the training ones where the focused model held none out. */
export const shownEvents = (): Events =>
  view.events === 'test' && !models.focused?.result.test ? 'train' : view.events;

const validationOf = (id: string): ResultOf<'crossValidate'> | undefined =>
  studyOf(runsOf('crossValidate').findLast(({ options, state }) => options.model === id && state === 'done'));

export function performanceOf({ id, result }: AnyModel): Performance | undefined {
  const events = shownEvents();
  if (isRegression(result)) return undefined;
  return events === 'outOfFold' ? validationOf(id)?.outOfFold : (result[events] ?? undefined);
}

/** The same for a regression. */
export function predictionsOf({ id, result }: AnyModel): RegressionPerformance | undefined {
  const events = shownEvents();
  if (!isRegression(result)) return undefined;
  return events === 'outOfFold' ? validationOf(id)?.predicted : (result[events] ?? undefined);
}

/** The table of the training events, which is that of the window once they have been counted in it. */
export function trainingTable({ id, result }: TrainedModel): CutTable {
  const counting = runsOf('windowYields').findLast(({ options, stale }) => options.model === id && !stale);
  return (studyOf(counting) ?? { train: result.train.cuts }).train;
}

/** The overlaid models that have been measured on the shown events. */
export const measuredModels = (): (OverlaidModel & { measured: Performance })[] =>
  models.overlaid.flatMap((model) => {
    const measured = performanceOf(model);
    return measured ? [{ ...model, measured }] : [];
  });

export type ShownRival = Rival & { color: string; measured: Separation };

/** Each in a colour that no model has. The out-of-fold events are the training ones. */
export const shownRivals = (rivals: Rival[] = []): ShownRival[] =>
  rivals.map((rival, index) => ({
    ...rival,
    color: MORE_SERIES[index % MORE_SERIES.length],
    measured: (shownEvents() === 'test' && rival.test) || rival.train,
  }));

/** The signal on show, against all the background. */
export function shownHypothesis(table: CutTable): Hypothesis {
  const all = hypotheses(table, session.analysis.evaluation);
  return all.find(({ name }) => name === cut.signal) ?? all[0];
}

const MAX_DRAWN_SIGNALS = 9;

/** The signal on show and its neighbours in the list, as a plot has room for no more. */
export function drawnSignals<Signal extends { name: string }>(all: Signal[]): Signal[] {
  const centred = all.findIndex(({ name }) => name === cut.signal) - Math.floor(MAX_DRAWN_SIGNALS / 2);
  const first = Math.max(Math.min(centred, all.length - MAX_DRAWN_SIGNALS), 0);
  return all.slice(first, first + MAX_DRAWN_SIGNALS);
}

/** What the confusion matrix counts. */
export const shownMeasure = (): 'rows' | 'weight' =>
  view.measure ?? (hasPhysicalYields(session.analysis) ? 'weight' : 'rows');

export const comparesModels = (): boolean => view.compares && models.overlaid.length > 1;

/** A study's result for each overlaid model that has one with the same options. `own` is the focused model's. */
export function overlaidResults<K extends RunName>(
  task: Task<K>,
  own = task.result,
): (OverlaidModel & { study: ResultOf<K> })[] {
  const sameFor = (model: string): string => JSON.stringify({ ...task.shown?.options, model });
  return models.overlaid.flatMap((model) => {
    const same = runsOf(task.kind).findLast(
      ({ options, state }) => state === 'done' && JSON.stringify(options) === sameFor(model.id),
    );
    const study = model.id === models.focused?.id ? own : studyOf(same);
    return study === undefined ? [] : [{ ...model, study }];
  });
}

/** The other overlaid models that a study suits, and that it has not yet been ordered for. */
export function lacking<K extends RunName>(
  task: Task<K>,
  suits: (model: AnyModel) => boolean,
): OptionsOf<K>[] {
  const { shown } = task;
  if (!shown || task.stale) return [];
  const ordered = runsOf(task.kind)
    .filter(({ state }) => state !== 'failed')
    .map(({ options }) => JSON.stringify(options));
  return models.overlaid
    .filter(suits)
    .map(({ id }) => ({ ...shown.options, model: id }) as OptionsOf<K>)
    .filter((options) => !ordered.includes(JSON.stringify(options)));
}

/** The cut, as a handle on a plot of the score. */
export function cutHandle(axis: ScoreAxis): Movable {
  const margin = marginOf(cut.score);
  return {
    label: 'Cut on the score',
    x: axis.ofMargin(margin),
    text: `Cut ${axis.raw ? formatFixed(margin, 2) : cut.score}`,
    move: (x) => cut.dragTo(axis.toMargin(x)),
    nudge: (steps) => cut.nudge(steps),
    release: () => cut.release(),
  };
}
