import { shownSignal } from '../contract/evaluation.ts';
import { SIGNIFICANCE } from '../contract/fit.ts';
import { stratumSums } from '../kernels/strata.ts';
import { tableSignificance } from '../statistics/fit/templates.ts';
import { hypotheses } from '../statistics/significance.ts';
import { cutTable, scaleUp } from './cut-table.ts';
import { bootstrapped } from './metric.ts';

/** The binned fit's significance for the signal on show, with these events scaled to the expected yields. */
export const significanceMetric = bootstrapped({
  name: SIGNIFICANCE,
  title: 'Binned significance',
  direction: 1,
  perfect: Infinity,
  value(ranked) {
    const { expectation } = ranked.events;
    if (!expectation) throw new Error('A significance needs the yields that its events stand for.');
    const { totals, evaluation, ...samples } = expectation;
    const own = stratumSums(ranked.events, samples.names.length);
    const scales = own.map((sums, stratum) => scaleUp(sums, totals[stratum]));
    const table = cutTable(ranked, { ...samples, scales });
    const signal = shownSignal(hypotheses(table, evaluation), evaluation);
    return tableSignificance(table, signal, evaluation.systematic).value;
  },
});
