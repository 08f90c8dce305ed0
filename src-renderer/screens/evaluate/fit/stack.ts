import type { BinnedFit, Template } from '../../../../src-main/contract/fit.ts';
import { summed } from '../../../../src-main/statistics/fit/likelihood.ts';
import { type Heights, ratioOf } from '../../../plots/bins.ts';
import { type Comparison, stackedBackgrounds } from '../../../plots/comparisons.ts';
import type { Series } from '../../../plots/series.ts';
import { SIGNAL } from '../../../theme/colors.ts';

const heights = (processes: Template[]): Heights => ({
  values: summed(processes),
  errors: summed(processes, 'variances').map(Math.sqrt),
});

/** The expected yields before any fit, with one signal over them. Blinded data are NaN, which is not drawn. */
export function stackOf({ backgrounds, hypotheses, errors, data }: BinnedFit, shown: string): Comparison {
  const layers = stackedBackgrounds({
    series: backgrounds.map(({ name, yields, variances }) => ({
      sample: name,
      group: 'background',
      sums: { rows: yields, weight: yields, weightSquared: variances },
    })),
  });
  const total = { values: summed(backgrounds), errors };
  const exact = { ...total, errors: errors.map(() => 0) };
  const signals = hypotheses
    .filter(({ name, signals }) => name === shown && signals.length > 0)
    .map(({ name, signals }): Series => ({ label: name, color: SIGNAL, mark: 'line', ...heights(signals) }));
  const series = [...layers, ...signals];
  if (!data) {
    const ratios = signals.map((signal) => ({ label: 'S / B', color: SIGNAL, ...ratioOf(signal, total) }));
    return {
      series,
      total,
      ratio: ratios.length > 0 ? { ...ratios[0], aroundOne: false, band: null } : null,
    };
  }
  const values = data.map((count) => count ?? NaN);
  const points: Series = {
    label: 'Data',
    color: 'var(--text)',
    mark: 'point',
    values,
    errors: values.map(Math.sqrt),
  };
  return {
    series: [...series, points],
    total,
    ratio: {
      label: 'Data / B',
      color: points.color,
      aroundOne: true,
      band: ratioOf(total, exact),
      ...ratioOf(points, exact),
    },
  };
}
