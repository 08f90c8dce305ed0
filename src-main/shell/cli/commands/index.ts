import type { CommandDefinition } from '../command.ts';
import { auto } from './auto.ts';
import { correlate } from './correlate.ts';
import { cv } from './cv.ts';
import { dataCommands } from './data.ts';
import { ensembleCommands } from './ensembles.ts';
import { evaluate } from './evaluate.ts';
import { exportCommands } from './exports.ts';
import { learners } from './learners.ts';
import { rank } from './rank.ts';
import { run } from './run.ts';
import { select } from './select.ts';
import { study } from './study.ts';
import { train } from './train.ts';
import { tune } from './tune.ts';

/** In the order that `--help` lists them. */
export const commands: CommandDefinition[] = [
  ...dataCommands,
  rank,
  correlate,
  select,
  train,
  cv,
  tune,
  ...ensembleCommands,
  auto,
  evaluate,
  study,
  ...exportCommands,
  run,
  learners,
];
