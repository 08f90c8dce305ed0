import { randomPoisson } from 'd3-random';
import { effectiveCount, type Sums } from '../contract/histogram.ts';
import type { CutTable, RocBand } from '../contract/performance.ts';
import { randomStream } from '../numerics/random.ts';
import { allRows } from '../numerics/rows.ts';
import { BAND_RATES, bandOf, efficienciesAt } from './roc.ts';
import { classWeights } from './scored.ts';

const RESAMPLES = 200;

/** Resamples the events between each pair of cuts as one cell, so the cost does not grow with their number. */
export function resampledBand(table: CutTable, seed: number): RocBand {
  const poisson = randomPoisson.source(randomStream(seed, 'band'));
  const cellsOf = (
    { weight, weightSquared }: Sums,
    label: number,
  ): { margin: number; label: number; draw(): number }[] =>
    table.margins.flatMap((margin, cut) => {
      if (cut === 0) return [];
      const sum = weight[cut] - weight[cut - 1];
      const count = effectiveCount(sum, weightSquared[cut] - weightSquared[cut - 1]);
      const draw = poisson(count);
      return count > 0 ? [{ margin, label, draw: () => (draw() * sum) / count }] : [];
    });
  const cells = [...cellsOf(table.signal, 1), ...cellsOf(table.background, 0)].sort(
    (a, b) => b.margin - a.margin,
  );
  const fixed = {
    order: allRows(cells.length),
    margins: Float64Array.from(cells, ({ margin }) => margin),
    labels: Uint8Array.from(cells, ({ label }) => label),
    samples: new Uint16Array(cells.length),
    weights: new Float64Array(cells.length),
  };
  const curves: number[][] = [];
  for (let resample = 0; resample < RESAMPLES; resample++) {
    cells.forEach((cell, index) => (fixed.weights[index] = cell.draw()));
    const totals = classWeights(fixed);
    if (totals[0] > 0 && totals[1] > 0) curves.push(efficienciesAt({ ...fixed, totals }, BAND_RATES));
  }
  return bandOf(curves);
}
