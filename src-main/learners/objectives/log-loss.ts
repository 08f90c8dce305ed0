import { classWeights } from '../../frames/classes.ts';
import { scoreOf } from '../../statistics/scores.ts';
import { type Objective, WRONG_SIDE_LIMIT } from './objective.ts';

/** The one output is the log-odds of signal. */
export const logLoss: Objective = {
  name: 'log-loss',
  target: 'binary',
  fused: 'logistic',
  start(events, rows) {
    const [background, signal] = classWeights(events, rows);
    return [Math.fround(signal / background) === 1 ? 0 : Math.fround(Math.log(signal / background))];
  },
  loss({ outputs, gradient, hessian }, label, weight) {
    const sign = 2 * label - 1;
    const held = weight < 0 && sign * outputs[0] < -WRONG_SIDE_LIMIT;
    const signedMargin = held ? -WRONG_SIDE_LIMIT : sign * outputs[0];
    const wrong = scoreOf(-signedMargin);
    gradient[0] = held ? 0 : -sign * weight * wrong;
    hessian[0] = Math.abs(weight) * wrong * scoreOf(signedMargin);
    return weight * (Math.log1p(Math.exp(-Math.abs(signedMargin))) + Math.max(-signedMargin, 0));
  },
  link: ([margin]) => [scoreOf(margin)],
};
