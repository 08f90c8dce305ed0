// What the rows of the BDT share.
import { designOf, flattened } from '../../src-main/contract/design.ts';
import type { Flat } from '../../src-main/contract/flat.ts';
import { type Frame, memoryColumn, memoryFrame } from '../../src-main/frames/frame.ts';
import { fitDesign } from '../../src-main/learners/fit.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import type { Shape } from './table.ts';

/** No sampling and no early stopping, so that every program grows the same trees. */
export const FIXED = { trees: 100, depth: 6, rate: 0.1, subsample: 1, colsample: 1, patience: 0 };

export const sizeText = ({ events, features, twist }: Shape) =>
  `${events.toLocaleString('en')} × ${features}${twist ? ` (${twist})` : ''}`;

/** A function that fits a BDT to `count` events from `first` on. Each call bins them afresh. */
export function fitter(
  table: Frame,
  settings: object,
  first = 0,
  count = table.rowCount,
  flat: Flat | null = null,
) {
  const part = (values) => values.subarray(first, first + count);
  const target =
    table.target.kind === 'values' ? { ...table.target, values: part(table.target.values) } : table.target;
  const given = { target, labels: part(table.labels), weights: part(table.weights), keys: part(table.keys) };
  const rows = allRows(count);
  return (report = () => {}) => {
    const columns = table.columns.map((column) => memoryColumn(column.name, part(column.values())));
    const context = { seed: 1, report };
    return fitDesign(
      flattened(flat, designOf({ learner: 'bdt', settings })),
      memoryFrame(columns, given),
      rows,
      context,
    ).classifier;
  };
}
