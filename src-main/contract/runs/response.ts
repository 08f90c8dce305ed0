import { z } from 'zod';
import type { Estimate } from '../performance.ts';
import { runKind } from './kind.ts';
import { ofModel, onOwnEvents, study } from './studies.ts';

export interface ResponseFigures {
  /** The median of prediction over truth, and half of its central 68%. */
  response: Estimate;
  resolution: Estimate;
}

export interface ResponseBin {
  low: number;
  high: number;
  /** The column's median in the bin. */
  centre: number;
  before: ResponseFigures | null;
  after: ResponseFigures;
  /** Of the widest interval, where the model gives one. */
  coverage?: Estimate;
}

export interface Response {
  /** A ratio means nothing where the truth can be 0, so unless it is always positive the figures are of prediction less truth. */
  isRatio: boolean;
  /** What stands for the prediction before there was a model. */
  baseline: string;
  /** They hold about as many events each. */
  bins: ResponseBin[];
}

export const response = runKind<Response>()({
  ...study,
  version: 1,
  title: 'Response and resolution',
  targets: ['regression'],
  options: ofModel.extend({
    /** By default the target. */
    column: z.string().optional(),
    /** An earlier estimate of the target. By default the first rival, or 1 for a ratio, or else the target's mean. */
    before: z.string().optional(),
    bins: z.int().min(1).max(100).default(10),
  }),
  request: (analysis, { column, before = analysis.rivals.at(0), bins }) =>
    onOwnEvents(analysis, { column, before, bins }, [...new Set([column ?? [], before ?? []].flat())]),
});
