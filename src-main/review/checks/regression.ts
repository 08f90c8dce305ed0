import { learnersOf } from '../../contract/design.ts';
import type { Finding } from '../../contract/findings.ts';
import type { RegressionResult } from '../../contract/runs/train.ts';
import { estimateText, figureText, listed } from '../../contract/wording.ts';
import { type Check, leaveOut, type Obstacle } from '../check.ts';
import { simplerModel } from './overtraining.ts';

type RegressionCheck = Check<RegressionResult>;

const UNTESTED: Obstacle[] = [{ reason: 'no events were held out' }];
const SIGMAS = 3;

const warning = (
  kind: string,
  message: string,
  fixes: Finding['fixes'] = [],
  columns: string[] = [],
): Finding[] => [{ kind, columns, message, handled: false, fixes }];

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** A feature in this near the target's order is likely to be the target in disguise. */
const LEAKING_CORRELATION = 0.9995;

export const givenAway: RegressionCheck = async (subject) => {
  const features = await subject.study('loneFeatures', { model: subject.model });
  const leaks = features.filter(({ auc }) => auc >= LEAKING_CORRELATION).map(({ name }) => name);
  if (leaks.length === 0) return [];
  const message =
    `The target follows ${listed(leaks)} almost exactly, with a rank correlation of ${features[0].auc.toFixed(4)}. ` +
    'Check that it is measured, and is not truth. If it is the measurement to correct, predict true over measured instead.';
  return warning('leak', message, leaveOut(subject, leaks), leaks);
};

export const noBetterThanConstant: RegressionCheck = ({ result: { test } }) => {
  if (!test) return UNTESTED;
  // The two share their events, so a gain is real long before it passes the RMSE's own error.
  if (test.rmse.value < 0.99 * test.spread) return [];
  const message =
    `The test RMSE, ${figureText(test.rmse.value)}, is not even 1% below the target's own spread, ${figureText(test.spread)}. ` +
    'Check the target, then try more features. If a few outliers make up the spread, go by the MAE.';
  return warning('no-separation', message);
};

/** The test events' error is flagged when it is this many times the training events'. */
const FLAGGED_RATIO = 1.5;

export const overfitted: RegressionCheck = (subject) => {
  const { train, test, bestRound } = subject.result;
  if (!test) return UNTESTED;
  const gap = test.mae.value - train.mae.value;
  if (
    gap < SIGMAS * Math.hypot(test.mae.error, train.mae.error) ||
    test.mae.value < FLAGGED_RATIO * train.mae.value
  )
    return [];
  // Early stopping has found that no fewer rounds do better on unseen events.
  const handled = bestRound !== null;
  const message =
    `The model does better on its training events (MAE ${estimateText(train.mae)}) than on the test events (${estimateText(test.mae)}). ` +
    `${handled ? 'It stopped where held-out events did best' : 'A simpler one may do better'}. Take resolutions from the test events only, or set ensemble to kfold.`;
  return [
    { kind: 'overtraining', columns: [], message, handled, fixes: handled ? [] : simplerModel(subject) },
  ];
};

/** A bias matters from this share of the RMSE, and a share of events from this far off. */
const FLAGGED = { bias: 0.05, share: 0.02 };

/** Each loss is held to what it aims at: the mean, the median, or with Huber's either. */
export const biased: RegressionCheck = ({ result: { test, design } }) => {
  if (!test) return UNTESTED;
  const { bias, above, rmse } = test;
  const loss = learnersOf(design)[0].settings.loss ?? 'squared';
  const missesMean = Math.abs(bias.value) > Math.max(SIGMAS * bias.error, FLAGGED.bias * rmse.value);
  const missesMedian = Math.abs(above.value - 0.5) > Math.max(SIGMAS * above.error, FLAGGED.share);
  if ((loss !== 'quantile' && !missesMean) || (loss !== 'squared' && !missesMedian)) return [];
  const message =
    `The predictions are biased: on the test events the mean residual is ${estimateText(bias)}, and ${percent(above.value)} are too high. ` +
    'Check that the training and test events are alike, and that the model has trained for long enough.';
  return warning('bias', message);
};

export const miscovered: RegressionCheck = ({ result: { test, target } }) => {
  if (!target.quantiles) return [{ reason: 'only the quantile loss gives intervals' }];
  if (!test) return UNTESTED;
  if (test.coverage.length === 0) return [{ reason: 'the median alone is no interval' }];
  return test.coverage.flatMap(({ low, high, value, error }) => {
    if (Math.abs(value - (high - low)) <= Math.max(SIGMAS * error, FLAGGED.share)) return [];
    const message =
      `The interval from quantile ${low} to ${high} holds the truth in ${percent(value)} ± ${percent(error)} of the test events, ` +
      `and should in ${percent(high - low)}. Intervals are calibrated only with early stopping (patience above 0), on events like the training ones.`;
    return warning('coverage', message);
  });
};
