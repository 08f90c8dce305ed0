import { screenPairs } from '../../../features/pairs.ts';
import { rankFeatures } from '../../../features/ranking.ts';
import { redundancyOf } from '../../../features/redundancy.ts';
import { everyEvent } from '../../../features/table.ts';
import { withSignalWeights } from '../../../learners/balance.ts';
import type { RunCode } from '../../run.ts';

export const rankRun: RunCode<'rank'> = (options, context) =>
  rankFeatures(everyEvent(withSignalWeights(context.frames.train, options)), options, context);

export const redundancyRun: RunCode<'redundancy'> = (weighting, context) =>
  redundancyOf(withSignalWeights(context.frames.train, weighting), context);

export const screenPairsRun: RunCode<'screenPairs'> = (weighting, { frames, report }) =>
  screenPairs(everyEvent(withSignalWeights(frames.train, weighting)), report);
