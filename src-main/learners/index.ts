import { InputError } from '../contract/errors.ts';
import { withCommonSettings } from './common-settings.ts';
import { cuts } from './cuts/index.ts';
import { knn } from './knn.ts';
import type { Learner } from './learner.ts';
import { likelihood } from './likelihood.ts';
import { fisher } from './linear/fisher.ts';
import { logistic } from './linear/logistic.ts';
import { mlp } from './mlp.ts';
import { svm } from './svm/index.ts';
import { treeLearners } from './trees/index.ts';

/** In the order that the window lists them and "Train all" runs them. */
export const learners: Learner[] = [...treeLearners, mlp, svm, knn, fisher, logistic, likelihood, cuts].map(
  withCommonSettings,
);

export function findLearner(name: string): Learner {
  const learner = learners.find((candidate) => candidate.name === name);
  if (learner) return learner;
  const known = learners.map((candidate) => candidate.name).join(', ');
  throw new InputError(`There is no model "${name}". The models are: ${known}.`);
}
