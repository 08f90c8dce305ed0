import { screenPairs } from '../../../features/pairs.ts';
import { rankFeatures } from '../../../features/ranking.ts';
import { redundancyOf } from '../../../features/redundancy.ts';
import { everyEvent } from '../../../features/table.ts';
import type { RunCode } from '../../run.ts';

export const rankRun: RunCode<'rank'> = (options, context) =>
  rankFeatures(everyEvent(context.frames.train), options, context);

export const redundancyRun: RunCode<'redundancy'> = (_, context) =>
  redundancyOf(context.frames.train, context);

export const screenPairsRun: RunCode<'screenPairs'> = (_, { frames, report }) =>
  screenPairs(everyEvent(frames.train), report);
