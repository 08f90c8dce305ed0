import { findNamed } from '../contract/settings.ts';
import { withCommonSettings } from './common-settings.ts';
import { cuts } from './cuts/index.ts';
import { knn } from './knn.ts';
import type { Learner } from './learner.ts';
import { likelihood } from './likelihood.ts';
import { fisher } from './linear/fisher.ts';
import { logistic } from './linear/logistic.ts';
import { mlp } from './mlp.ts';
import { svm } from './svm/index.ts';
import { adaboost } from './trees/adaboost.ts';
import { bdt } from './trees/bdt.ts';
import { forest } from './trees/forest.ts';
import { singleTree } from './trees/single-tree.ts';

/** The window lists them, and "Train all" runs them, in this order. */
const plain = [bdt, adaboost, forest, singleTree, mlp, svm, knn, fisher, logistic, likelihood, cuts];
export const learners: Learner[] = plain.map(withCommonSettings);

export const findLearner = (name: string): Learner => findNamed('model', learners, name);
