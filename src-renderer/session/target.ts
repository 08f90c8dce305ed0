import { callSignal } from '../plots/groups.ts';
import { axisTitle } from '../../src-main/contract/data/edits.ts';
import type { MetricDescription } from '../../src-main/contract/performance.ts';
import { type RegressionResult, targetOfResult } from '../../src-main/contract/runs/train.ts';
import type { Setting } from '../../src-main/contract/settings.ts';
import { MAIN_METRICS, mainMetric, type TargetKind, targetKindOf } from '../../src-main/contract/target.ts';
import type { AnyModel } from './models.svelte.ts';
import { session } from './session.svelte.ts';

export const targetKind = (): TargetKind => targetKindOf(session.analysis);
export const regresses = (): boolean => targetKind() === 'regression';

/** What selectors, tuning and Auto judge by today. */
export const todaysMetric = (): MetricDescription => mainMetric(session.analysis);

/** What a model's own studies are judged by. */
export const metricOf = (model?: AnyModel): MetricDescription =>
  model ? MAIN_METRICS[targetOfResult(model.result)] : todaysMetric();

/** Whether a setting has a meaning for today's target. */
export const isOffered = ({ target }: Setting): boolean =>
  target === 'classes' ? !regresses() : target === undefined || target === targetKind();

/** What a regression predicts, for an axis. */
export function targetTitle({ target }: RegressionResult): string {
  const { analysis } = session;
  const formula = analysis.formulas.find(({ expression }) => expression === target.expression);
  const column = formula?.name ?? target.expression;
  return axisTitle(analysis, column) === column ? target.expression : axisTitle(analysis, column);
}

callSignal(() => (regresses() ? 'Events' : 'Signal'));
