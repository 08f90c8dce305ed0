import type { SettingDeclarations } from '../../contract/settings.ts';
import { targetKind } from '../../frames/frame.ts';
import type { Learner } from '../learner.ts';
import { softmax } from '../objectives/softmax.ts';
import { eventsOf } from '../training-set.ts';
import { fitLinear } from './newton.ts';
import { fitOutputs } from './outputs.ts';

const settings = {
  l2: {
    type: 'number',
    label: 'L2 penalty',
    help: 'Pulls the coefficients towards zero, with the strength of about this many events.',
    default: 1,
    min: 1e-6,
    max: 1e6,
    search: { low: 0.01, high: 1000, scale: 'log' },
  },
} satisfies SettingDeclarations;

export const logistic: Learner<typeof settings> = {
  name: 'logistic',
  title: 'Logistic regression',
  summary: 'A weighted sum of the features, with coefficients to read and scores that are probabilities.',
  settings,
  targets: ['binary', 'multiclass'],
  scaling: 'standardise',
  seconds: ({ rows, features }) =>
    1.5e-8 * rows * (features + 10) + 2e-11 * (rows + features) * features ** 2,
  fit(training, { l2 }, context) {
    const predictor =
      targetKind(training.frame) === 'binary'
        ? fitLinear('logistic', eventsOf(training), l2, context.report)
        : fitOutputs(softmax, training, l2, context);
    return { classifier: { predictor } };
  },
};
