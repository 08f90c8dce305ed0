import { sum } from 'd3-array';
import { type Objective, truthsOf } from './objective.ts';

export const squaredError: Objective = {
  name: 'squared-error',
  target: 'regression',
  fused: 'squared',
  start(events, rows) {
    const [values, { weights }] = [truthsOf(events), events];
    return [sum(rows, (row) => weights[row] * values[row]) / sum(rows, (row) => weights[row])];
  },
  loss({ outputs, gradient, hessian }, value, weight) {
    gradient[0] = weight * (outputs[0] - value);
    hessian[0] = Math.abs(weight);
    return (gradient[0] * (outputs[0] - value)) / 2;
  },
  link: (outputs) => outputs,
};
