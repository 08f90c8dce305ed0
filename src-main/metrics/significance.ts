// The metrics of yields. Each is for the signal on show, with the events scaled to what they stand for.
import { InputError } from '../contract/errors.ts';
import { shownSignal } from '../contract/evaluation.ts';
import { SIGNIFICANCE } from '../contract/fit.ts';
import type { CutTable } from '../contract/performance.ts';
import { figureTitle, type WorkingPoint } from '../contract/working-points.ts';
import { hasBothClasses } from '../frames/classes.ts';
import { gather } from '../kernels/gather.ts';
import { stratumSums } from '../kernels/strata.ts';
import { allRows, filterRows } from '../numerics/rows.ts';
import { cutIndex, efficiencyAt } from '../statistics/cuts.ts';
import { tableSignificance } from '../statistics/fit/templates.ts';
import { outcomeAt } from '../statistics/significance.ts';
import { bestCut, cutForMistag } from '../statistics/best-cut.ts';
import { hypotheses, type Hypothesis } from '../statistics/yields.ts';
import { cutTable, scaleUp } from './cut-table.ts';
import { meritOf } from './figures.ts';
import { bootstrapped, type Metric } from './metric.ts';
import { type Ranked, rankEvents, type Scored } from './scored.ts';

/** The events that count in a window, with the weights that they have there. */
function inWindow({ margins, labels, weights, samples, keys }: Scored, factors: Float64Array): Ranked {
  const rows = filterRows(allRows(margins.length), (row) => factors[row] !== 0);
  return rankEvents({
    margins: gather(margins, rows),
    labels: gather(labels, rows),
    weights: gather(
      weights.map((weight, row) => weight * factors[row]),
      rows,
    ),
    samples: gather(samples, rows),
    keys: gather(keys, rows),
  });
}

function yieldMetric(
  name: string,
  title: string,
  valueOf: (table: CutTable, signal: Hypothesis, systematic: number) => number,
): Metric {
  return bootstrapped({
    name,
    title,
    direction: 1,
    perfect: Infinity,
    value(all) {
      const { expectation } = all.events;
      if (!expectation) throw new Error('A significance needs the yields that its events stand for.');
      const { totals, evaluation, names, factors } = expectation;
      const ranked = factors ? inWindow(all.events, factors) : all;
      if (!hasBothClasses(ranked.events))
        throw new InputError(
          'A fold has no signal or no background in the window. Widen it, or use fewer folds.',
        );
      const scales = stratumSums(ranked.events, names.length).map((sums, stratum) =>
        scaleUp(sums, totals[stratum]),
      );
      const table = cutTable(ranked, { names, scales });
      return valueOf(table, shownSignal(hypotheses(table, evaluation), evaluation), evaluation.systematic);
    },
  });
}

export const significanceMetric = yieldMetric(
  SIGNIFICANCE,
  'Binned significance',
  (table, signal, systematic) => tableSignificance(table, signal, systematic).value,
);

/** A figure of merit at its best cut, or the signal's efficiency at a mistag rate. */
export function pointMetric(name: string, point: WorkingPoint): Metric {
  if (point.kind === 'mistag')
    return yieldMetric(name, `Signal efficiency at a mistag rate of ${point.rate}`, (table, own) => {
      const score = cutForMistag(table, own, point.rate);
      return score === null ? 0 : efficiencyAt(own.signal, cutIndex(table, score)).value;
    });
  const merit = meritOf(name);
  return yieldMetric(name, figureTitle(name), (table, signal, systematic) => {
    const score = bestCut(table, signal, systematic, { merit });
    if (score === null) throw new InputError(`${name} has no finite value at any cut.`);
    return merit(outcomeAt(signal, cutIndex(table, score), systematic)) as number;
  });
}
