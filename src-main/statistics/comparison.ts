// The figures by which models are told apart. The window and the command line only format them.
import type {
  ClassPerformance,
  Estimate,
  MetricDescription,
  Performance,
  RegressionPerformance,
} from '../contract/performance.ts';
import { MAIN_METRICS } from '../contract/target.ts';
import { confusionAt, cutIndex, reportAt } from './cuts.ts';

type Judged = Pick<Performance, 'auc' | 'aucError' | 'classes'> | RegressionPerformance;
type Figures = { rows: number; [figure: string]: unknown };

interface Measured<Part = Judged> {
  train: Part;
  test: Part | null;
}

/** A model is judged on the held-out events where there are any. */
export const headline = <Model extends Measured<unknown>>({ train, test }: Model): Model['train'] =>
  test ?? train;

/** The one figure that models of a target are ranked by. */
export function mainFigure(figures: Judged): Estimate & MetricDescription {
  if ('rmse' in figures) return { ...MAIN_METRICS.regression, ...figures.rmse };
  const { classes } = figures;
  if (classes && classes.names.length > 2) return { ...MAIN_METRICS.multiclass, ...classes.logLoss };
  return { ...MAIN_METRICS.binary, value: figures.auc, error: figures.aucError };
}

function meritOf(model: Measured): number {
  const { direction, value } = mainFigure(headline(model));
  return direction * value;
}

/** Sorts a leaderboard. */
export const bestFirst = (a: Measured, b: Measured): number => meritOf(b) - meritOf(a);

function classFigures({ names, logLoss, confusion, rocs }: ClassPerformance): object {
  return {
    logLoss: logLoss.value,
    logLossError: logLoss.error,
    classConfusion: confusion.map(({ rows }) => rows),
    classAucs: rocs.map(({ label, against, auc }) => ({
      class: names[label],
      against: against === null ? null : names[against],
      auc: auc.value,
      aucError: auc.error,
    })),
  };
}

function regressionFigures({ rows, rmse, mae, bias, spread, coverage }: RegressionPerformance): Figures {
  return {
    rows,
    rmse: rmse.value,
    rmseError: rmse.error,
    mae: mae.value,
    maeError: mae.error,
    bias: bias.value,
    biasError: bias.error,
    spread,
    coverage,
  };
}

/** Models that have no significance come last. */
export const mostSignificantFirst = (a?: Estimate | null, b?: Estimate | null): number =>
  (b?.value ?? -1) - (a?.value ?? -1);

/** The figures, without the tables behind the plots. */
export function figuresOf(performance: Performance | RegressionPerformance): Figures {
  if ('rmse' in performance) return regressionFigures(performance);
  const { auc, aucError, accuracy, balancedAccuracy, majorityRate, averagePrecision, efficiencies, cuts } =
    performance;
  const half = cutIndex(cuts, 0.5);
  const { accuracyInterval, signal, background } = reportAt(cuts, half, 'rows');
  return {
    rows: signal.support + background.support,
    auc,
    aucError,
    accuracy,
    accuracyInterval,
    balancedAccuracy,
    majorityRate,
    averagePrecision,
    efficiencies,
    confusion: confusionAt(cuts, half, 'rows'),
    report: { signal, background },
    ...(performance.classes && classFigures(performance.classes)),
  };
}
