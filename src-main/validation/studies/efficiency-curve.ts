import { weightedShare } from '../../statistics/cuts.ts';
import type { Sums } from '../../contract/histogram.ts';
import type { Estimate } from '../../contract/performance.ts';
import { marginOf } from '../../statistics/scores.ts';
import type { EfficiencyCurve } from '../../contract/runs/studies.ts';
import { centralRange, classHistogram } from '../../metrics/histograms.ts';
import { columnValues, type Judged } from './judged.ts';

function ratios(passed: Sums, all: Sums): (Estimate | null)[] {
  return all.weight.map((total, bin) =>
    total > 0
      ? weightedShare(passed.weight[bin], passed.weightSquared[bin], total, all.weightSquared[bin])
      : null,
  );
}

export function efficiencyCurve(
  { frame, margins }: Judged,
  column: string,
  cut: number,
  bins: number,
): EfficiencyCurve {
  const values = columnValues(frame, column);
  const range = centralRange(values);
  const threshold = marginOf(cut);
  const all = classHistogram(frame, { ...range, bins }, (row) => values[row]);
  const passed = classHistogram(frame, { ...range, bins }, (row) =>
    margins[row] >= threshold ? values[row] : NaN,
  );
  return {
    ...range,
    signal: ratios(passed.signal, all.signal),
    background: ratios(passed.background, all.background),
  };
}
