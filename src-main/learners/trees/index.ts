import type { Learner } from '../learner.ts';
import { adaboost } from './adaboost.ts';
import { bdt } from './bdt.ts';
import { forest } from './forest.ts';
import { singleTree } from './single-tree.ts';

export const treeLearners: Learner[] = [bdt, adaboost, forest, singleTree];
