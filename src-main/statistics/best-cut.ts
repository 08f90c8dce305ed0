// Chooses a cut among the round scores.
import { greatest } from 'd3-array';
import type { Sums } from '../contract/histogram.ts';
import type { CutTable } from '../contract/performance.ts';
import { cutIndex, efficiencyAt, totalOf } from './cuts.ts';
import { ROUND_SCORES } from './scores.ts';
import { type CutOutcome, MIN_EFFECTIVE_EVENTS, outcomeAt } from './significance.ts';
import type { Hypothesis } from './yields.ts';

/** What a cut is worth, or null where that cannot be said. */
export type Merit = (outcome: CutOutcome) => number | null;

const significanceOf: Merit = ({ significance }) => significance || null;

/** The merit of each round score, tightest first, that has `fewest` effective background events behind it. */
export function scanCuts(
  table: CutTable,
  hypothesis: Hypothesis,
  systematic: number,
  { fewest = MIN_EFFECTIVE_EVENTS, merit = significanceOf } = {},
): { score: number; value: number }[] {
  return ROUND_SCORES.flatMap((score) => {
    const outcome = outcomeAt(hypothesis, cutIndex(table, score), systematic);
    const value = outcome.background.effective < fewest ? null : merit(outcome);
    return value === null ? [] : { score, value };
  });
}

/** The best of those, or of all if none has so many events behind it. */
export function bestCut(
  ...[table, hypothesis, systematic, options]: Parameters<typeof scanCuts>
): number | null {
  const bestOf = (own: typeof options): number | undefined =>
    greatest(scanCuts(table, hypothesis, systematic, own), ({ value }) => value)?.score;
  return bestOf(options) ?? bestOf({ ...options, fewest: 0 }) ?? null;
}

/** The loosest round score down to which no more than this share of the background passes, if there is one. */
export function cutForMistag(table: CutTable, { background }: Hypothesis, rate: number): number | null {
  const tooLoose = ROUND_SCORES.findIndex(
    (score) => efficiencyAt(background, cutIndex(table, score)).value > rate,
  );
  return (tooLoose < 0 ? ROUND_SCORES.at(-1) : ROUND_SCORES[tooLoose - 1]) ?? null;
}

/** The tightest round score that keeps this share of the signal. */
export function cutForEfficiency(table: CutTable, { signal }: { signal: Sums }, efficiency: number): number {
  const keepsEnough = (score: number): boolean =>
    efficiencyAt(signal, cutIndex(table, score)).value >= efficiency;
  return ROUND_SCORES.find(keepsEnough) ?? totalOf(ROUND_SCORES);
}

/** The effective training events that a cut needs, for enough to be expected among the test events too. */
export function minEventsInTraining({ train, test }: { train: CutTable; test: CutTable | null }): number {
  const rowsOf = ({ background }: CutTable): number => totalOf(background.rows);
  return MIN_EFFECTIVE_EVENTS * Math.max(1, rowsOf(train) / rowsOf(test ?? train));
}
