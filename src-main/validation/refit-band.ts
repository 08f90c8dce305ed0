import { randomPoisson } from 'd3-random';
import { InputError } from '../contract/errors.ts';
import type { RocBand } from '../contract/performance.ts';
import { type Report, stageOf } from '../contract/progress.ts';
import type { Spread } from '../contract/runs/cross-validate.ts';
import type { Frame } from '../frames/frame.ts';
import { rankedAuc } from '../metrics/auc.ts';
import { BAND_RATES, bandOf, efficienciesAt } from '../metrics/roc.ts';
import { hasBothClasses } from '../frames/classes.ts';
import { rankEvents } from '../metrics/scored.ts';
import { deriveSeed, mixHash } from '../numerics/random.ts';
import { allRows, filterRows } from '../numerics/rows.ts';
import { type Fit, scoreRows, spreadOf } from './cross-validate.ts';

/** How often each row is drawn. It depends only on the row's event, so an event's candidates are drawn together. */
function resampleCounts({ keys }: Frame, seed: number): Uint32Array {
  let state = 0;
  const draw = randomPoisson.source(() => (state = mixHash(seed, state + 1)) / 2 ** 32)(1);
  return keys.map((key) => {
    state = key;
    return draw();
  });
}

/** Scoring a second resample instead of the events left out would reuse training events, and flatter the model. */
export function refitBand(
  fit: Fit,
  frame: Frame,
  refits: number,
  seed: number,
  report: Report<never>,
): { band: RocBand; auc: Spread } {
  const rows = allRows(frame.rowCount);
  const curves: number[][] = [];
  const aucs: number[] = [];
  for (let refit = 0; refit < refits; refit++) {
    const ownSeed = deriveSeed(seed, 'refit', refit);
    const counts = resampleCounts(frame, ownSeed);
    // An event left out keeps its weight and loses its row, so that all the refits share one binning.
    const resampled = { ...frame, weights: frame.weights.map((weight, row) => weight * (counts[row] || 1)) };
    const drawn = filterRows(rows, (row) => counts[row] > 0);
    const leftOut = filterRows(rows, (row) => counts[row] === 0);
    if (!hasBothClasses(resampled, drawn) || !hasBothClasses(frame, leftOut)) continue;
    const stage = stageOf(report, refit, refits, `Refit ${refit + 1} of ${refits}`);
    const ranked = rankEvents(
      scoreRows(fit(resampled, drawn, { seed: ownSeed, report: stage }), frame, leftOut),
    );
    curves.push(efficienciesAt(ranked, BAND_RATES));
    aucs.push(rankedAuc(ranked));
  }
  if (curves.length < refits / 2)
    throw new InputError('There are too few events of one class to resample them.');
  return { band: bandOf(curves), auc: spreadOf(aucs) };
}
