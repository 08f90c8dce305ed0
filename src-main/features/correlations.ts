import { range } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import type { CorrelationMethod, Correlations, Population } from '../contract/runs/features/structure.ts';
import type { Frame } from '../frames/frame.ts';
import { rankColumns } from '../kernels/columns.ts';
import { gather } from '../kernels/gather.ts';
import { type Cluster, clusterTree } from '../numerics/clustering.ts';
import { allRows, filterRows } from '../numerics/rows.ts';
import { type Moments, momentsOf } from './moments.ts';
import { type Measured, partialCorrelations } from './partial.ts';
import { type WeightedColumns, tableOf } from './table.ts';

/** The values that may be sorted again to rank pairs exactly: a few seconds' work. */
const MAX_RERANKED = 3e8;

export function matrixOf({ described, correlation }: Moments): number[][] {
  // Row by row, as filling in the mirror image would miss the cache at every cell.
  return described.map((_, a) => described.map((_, b) => correlation(a, b)));
}

/** Of the ranks that each column has among its own values. */
export function rankMoments({ columns, rows, weights }: WeightedColumns): Moments {
  return momentsOf({ columns: rankColumns(columns, rows, weights), rows: allRows(rows.length), weights });
}

/** Columns that are missing in different events are ranked again, among the events that have both. */
function spearman(table: WeightedColumns): Measured {
  const { columns, rows, weights } = table;
  const moments = rankMoments(table);
  const matrix = matrixOf(moments);
  const { patterns } = moments;
  if ((patterns.length - 1) * columns.length * rows.length > MAX_RERANKED) {
    const note = `Values are missing in ${patterns.length} different patterns, so each feature was ranked once, and not again for each pair.`;
    return { matrix, notes: [note] };
  }
  for (const [index, first] of patterns.entries()) {
    for (const second of patterns.slice(0, index)) {
      const [x, y] = [columns[first[0]], columns[second[0]]];
      const shared = filterRows(allRows(rows.length), (at) => Number.isFinite(x[rows[at]] + y[rows[at]]));
      if (shared.length === 0) continue;
      const { correlation } = rankMoments({
        columns: [...first, ...second].map((column) => columns[column]),
        rows: gather(rows, shared),
        weights: gather(weights, shared),
      });
      first.forEach((a, i) =>
        second.forEach((b, j) => (matrix[a][b] = matrix[b][a] = correlation(i, first.length + j))),
      );
    }
  }
  return { matrix, notes: [] };
}

const methods: Record<CorrelationMethod, (table: WeightedColumns) => Measured> = {
  pearson: (table) => ({ matrix: matrixOf(momentsOf(table)), notes: [] }),
  spearman,
  partial: (table) => partialCorrelations(matrixOf(momentsOf(table)), table.rows.length),
};

/** Takes the rows of one class, or of both, that have a weight. */
export function tableAmong(frame: Frame, among: Exclude<Population, 'difference'>): WeightedColumns {
  const { labels, weights } = frame;
  const other = { both: -1, signal: 0, background: 1 }[among];
  const rows = filterRows(allRows(frame.rowCount), (row) => labels[row] !== other && weights[row] !== 0);
  if (rows.length > 1 && rows.reduce((total, row) => total + weights[row], 0) > 0)
    return tableOf({ frame, rows, weights });
  const events = among === 'both' ? 'events' : `${among} events`;
  throw new InputError(`Correlations need at least two ${events}, of positive total weight.`);
}

/** Two features are as far apart as their correlation, of either sign, is from 1. */
export function correlationTree(matrix: number[][]): Cluster {
  return clusterTree(matrix.length, (a, b) => 1 - Math.abs(matrix[a][b]));
}

export function correlationsOf(frame: Frame, method: CorrelationMethod, among: Population): Correlations {
  const names = frame.columns.map(({ name }) => name);
  const measure = methods[method];
  if (among !== 'difference') {
    const measured = measure(tableAmong(frame, among));
    return { names, ...measured, order: correlationTree(measured.matrix).members };
  }
  const [signal, background] = (['signal', 'background'] as const).map((own) =>
    measure(tableAmong(frame, own)),
  );
  const combine = (of: (s: number, b: number) => number): number[][] =>
    range(names.length).map((a) => signal.matrix[a].map((value, b) => of(value, background.matrix[a][b])));
  return {
    names,
    matrix: combine((s, b) => s - b),
    notes: [...new Set([...signal.notes, ...background.notes])],
    order: correlationTree(combine((s, b) => (Math.abs(s) + Math.abs(b)) / 2)).members,
  };
}
