import { cutIndex, efficiencyAt, totalOf } from '../statistics/cuts.ts';
import { ROUND_SCORES } from '../statistics/scores.ts';
import type { TrainResult } from '../contract/runs/train.ts';

/** The share of each signal sample that lies where data are hidden. */
const MIN_BLINDED_SHARE = 0.9;

/**
 * The score from which data are hidden. It goes by the signals' shares, as no fixed score is signal-like for every
 * model, and so tightening `cut` uncovers nothing.
 */
export function blindFrom({ train, test }: Pick<TrainResult, 'train' | 'test'>, cut: number): number {
  const bounds = [train, ...(test ? [test] : [])].flatMap(({ cuts }) =>
    cuts.samples
      .filter(({ signal, weight }) => signal && totalOf(weight) > 0)
      .map(
        (sample) =>
          ROUND_SCORES.find(
            (score) => efficiencyAt(sample, cutIndex(cuts, score)).value >= MIN_BLINDED_SHARE,
          ) ?? 0,
      ),
  );
  return Math.min(cut, ...bounds);
}
