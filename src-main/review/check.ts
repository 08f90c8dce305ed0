import { type Analysis, chosenFeatures } from '../contract/analysis.ts';
import type { Finding, NotRun } from '../contract/findings.ts';
import type { OptionsOf, ResultOf, RunName } from '../contract/runs/index.ts';
import type { TrainResult } from '../contract/runs/train.ts';

/** A trained model under review. */
export interface Subject<Result = TrainResult> {
  /** The ID of its run. */
  model: string;
  result: Result;
  /** The cut on its score. */
  cut: number;
  /** Its tables of cuts, as yields are counted. */
  tables(): Promise<ResultOf<'windowYields'>>;
  /** Of that one and all the signals'. */
  loosestCut(): Promise<number>;
  /** Today's, which the fixes edit. */
  analysis: Analysis;
  /** That of the model's events, which is an earlier one if the model is stale. */
  studied: Analysis;
  /** Gathers evidence from the events, as a job. */
  study<K extends RunName>(kind: K, options: OptionsOf<K>): Promise<ResultOf<K>>;
}

/** Why a check, or a part of it, could not be made. */
export type Obstacle = Pick<NotRun, 'reason'>;

export const NO_TEST_EVENTS: Obstacle = { reason: 'no events of both classes were held out' };

/** It passes by giving nothing. */
export type Check<Result = TrainResult> = (
  subject: Subject<Result>,
) => (Finding | Obstacle)[] | Promise<(Finding | Obstacle)[]>;

/** Unticks those of the features that are still ticked, unless that would leave none. */
export function leaveOut({ analysis }: Pick<Subject, 'analysis'>, features: string[]): Finding['fixes'] {
  const ticked = chosenFeatures(analysis);
  const names = features.filter((name) => ticked.includes(name));
  const chosen = ticked.filter((name) => !names.includes(name));
  if (names.length === 0 || chosen.length === 0) return [];
  return [
    {
      label: `Leave out ${names.length > 2 ? `these ${names.length} features` : names.join(' and ')}`,
      edit: { chosen },
    },
  ];
}
