import { sum } from 'd3';
import type { ColumnHistogram } from '../../../../src-main/contract/data/views.ts';
import { GROUPS } from '../../../plots/groups.ts';
import { formatPercent } from '../../../theme/format.ts';

export const filledRows = (histogram: ColumnHistogram): number =>
  sum(GROUPS, (group) => sum(histogram[group].rows));

/** "12% missing", or nothing where every row has a value. */
export function missingText(histogram: ColumnHistogram): string {
  const missing = sum(GROUPS, (group) => histogram.missing[group]);
  const share = missing / (missing + filledRows(histogram));
  return missing === 0 ? '' : `${share < 0.01 ? '<1%' : formatPercent(share, 0)} missing`;
}
