import { apply } from './apply.ts';
import { convert, example } from './convert.ts';
import { correlate } from './correlate.ts';
import { cv } from './cv.ts';
import { evaluate } from './evaluate.ts';
import { exportModel, importModel } from './exports.ts';
import { inspect } from './inspect.ts';
import { learners } from './learners.ts';
import { rank } from './rank.ts';
import { run } from './run.ts';
import { select } from './select.ts';
import { study } from './study.ts';
import { auto, combine, compare, retrain, train } from './train.ts';
import { tune } from './tune.ts';

/** They are in the order that `--help` lists them. */
export const commands = [
  example,
  inspect,
  convert,
  apply,
  rank,
  correlate,
  select,
  train,
  cv,
  tune,
  compare,
  combine,
  retrain,
  auto,
  evaluate,
  study,
  exportModel,
  importModel,
  run,
  learners,
];
