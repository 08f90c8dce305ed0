import type { Performance } from '../../src-main/contract/performance.ts';
import { marginOf, scoreOf } from '../../src-main/statistics/scores.ts';
import type { Axis } from '../marks/plot.ts';

/** A model's output along an axis, either between 0 and 1 or as the raw decision score. */
export interface ScoreAxis extends Axis {
  label: string;
  raw: boolean;
  ofMargin(margin: number): number;
  toMargin(x: number): number;
}

export function scoreAxis({ margins: { low, high } }: Performance, raw: boolean): ScoreAxis {
  return raw
    ? { label: 'Raw decision score', domain: [low, high], raw, ofMargin: Number, toMargin: Number }
    : { label: 'Score', domain: [0, 1], raw, ofMargin: scoreOf, toMargin: marginOf };
}
