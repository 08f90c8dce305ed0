import { InputError } from '../contract/errors.ts';
import { findNamed } from '../contract/settings.ts';
import { judges, MAIN_METRICS, TARGET_WORDS } from '../contract/target.ts';
import { FIGURE_TITLES, isPointMetric, parseWorkingPoint } from '../contract/working-points.ts';
import { type Frame, targetKind } from '../frames/frame.ts';
import { aucMetric } from './auc.ts';
import { logLossMetric, maeMetric, pinballMetric, rmseMetric } from './losses.ts';
import type { Metric } from './metric.ts';
import { averagePrecisionMetric, balancedAccuracyMetric, efficiencyMetric } from './roc.ts';
import { pointMetric, significanceMetric } from './significance.ts';

/** The window lists them in this order. */
export const metrics: Metric[] = [
  aucMetric,
  balancedAccuracyMetric,
  averagePrecisionMetric,
  efficiencyMetric(0.01),
  efficiencyMetric(0.1),
  significanceMetric,
  ...Object.keys(FIGURE_TITLES).map((figure) => pointMetric(figure, { kind: 'figure', figure })),
  logLossMetric,
  rmseMetric,
  maeMetric,
  pinballMetric,
];

/** Any figure of merit and any mistag rate is a metric too. */
export const findMetric = (name = aucMetric.name): Metric =>
  isPointMetric(name) ? pointMetric(name, parseWorkingPoint(name)) : findNamed('metric', metrics, name);

/** The named metric, which must suit the frame's target, or else that target's main one. */
export function metricFor(frame: Pick<Frame, 'target'>, name?: string): Metric {
  const kind = targetKind(frame);
  const metric = findMetric(name ?? MAIN_METRICS[kind].name);
  if (judges(metric, kind)) return metric;
  const others = metrics.filter((own) => judges(own, kind)).map((own) => own.name);
  throw new InputError(
    `The metric ${metric.name} does not judge ${TARGET_WORDS[kind]}. Choose from ${others.join(', ')}.`,
  );
}
