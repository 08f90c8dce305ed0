import { classWeights } from '../../frames/classes.ts';
import { type Objective, WRONG_SIDE_LIMIT } from './objective.ts';

function logSumExp(logits: Float64Array | number[]): number {
  let [max, total] = [-Infinity, 0];
  for (const logit of logits) max = Math.max(max, logit);
  for (const logit of logits) total += Math.exp(logit - max);
  return max + Math.log(total);
}

/** The loss is the cross-entropy, and each class has a logit. */
export const softmax: Objective = {
  name: 'softmax',
  target: 'multiclass',
  fused: 'softmax',
  start: (events, rows) => Array.from(classWeights(events, rows), (weight) => Math.log(weight / rows.length)),
  loss({ outputs, gradient, hessian }, label, weight) {
    const normaliser = logSumExp(outputs);
    const limit = weight < 0 ? WRONG_SIDE_LIMIT + Math.log(outputs.length) : Infinity;
    const loss = Math.min(normaliser - outputs[label], limit);
    for (let k = 0; k < outputs.length; k++) {
      const probability = Math.exp(outputs[k] - normaliser);
      gradient[k] = loss === limit ? 0 : weight * (probability - Number(k === label));
      hessian[k] = Math.abs(weight) * probability * (1 - probability);
    }
    return weight * loss;
  },
  link: (logits) => logits.map((logit) => Math.exp(logit - logSumExp(logits))),
};
