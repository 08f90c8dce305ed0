import { InputError } from '../contract/errors.ts';
import type { Learner } from './learner.ts';
import { treeLearners } from './trees/index.ts';

/** In the order that the window lists them and "Train all" runs them. */
export const learners: Learner[] = [...treeLearners];

export function findLearner(name: string): Learner {
  const learner = learners.find((candidate) => candidate.name === name);
  if (learner) return learner;
  const known = learners.map((candidate) => candidate.name).join(', ');
  throw new InputError(`There is no model "${name}". The models are: ${known}.`);
}
