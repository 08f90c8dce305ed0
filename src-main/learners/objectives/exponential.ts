import { logLoss } from './log-loss.ts';
import type { Objective } from './objective.ts';

/** AdaBoost's loss is a function of half the log-odds, and its derivatives are by that half: both are the boosted weight. */
export const exponential: Objective = {
  ...logLoss,
  name: 'exponential',
  fused: 'exponential',
  loss({ outputs, gradient, hessian }, label, weight) {
    const sign = 2 * label - 1;
    hessian[0] = Math.abs(weight) * Math.exp((-sign * outputs[0]) / 2);
    gradient[0] = -sign * hessian[0];
    return hessian[0];
  },
};
