import { mean, range } from 'd3-array';
import type { SearchPlot } from '../../contract/runs/features/selection.ts';
import { matrixOf, rankMoments } from '../correlations.ts';
import type { Frame } from '../../frames/frame.ts';
import { momentsOf } from '../moments.ts';
import { everyEvent, tableOf } from '../table.ts';
import { defineSelector, namesOf } from './selector.ts';

interface Subset {
  members: number[];
  /** Sums of absolute correlations: with the class, and over the pairs of members. */
  withClass: number;
  within: number;
  merit: number;
}

/** Hall's merit, k r_cf / √(k + k(k - 1) r_ff), written with sums in place of means. The class is the last column. */
function extended({ members, withClass, within }: Subset, column: number, matrix: number[][]): Subset {
  const row = matrix[column];
  const sums = {
    withClass: withClass + Math.abs(row[row.length - 1]),
    within: members.reduce((total, member) => total + Math.abs(row[member]), within),
  };
  const merit = sums.withClass / Math.sqrt(members.length + 1 + 2 * sums.within);
  return { members: [...members, column], ...sums, merit };
}

/** Yields the most promising subset not yet extended, again and again. It can back out of a dead end. */
function* bestFirst(matrix: number[][], lookBack: number): Generator<Subset> {
  const visited = new Set<string>();
  let open: Subset[] = [];
  let current: Subset | undefined = { members: [], withClass: 0, within: 0, merit: 0 };
  while (current) {
    const parent: Subset = current;
    const outside = range(matrix.length - 1).filter((column) => !parent.members.includes(column));
    // The search ends after so many failures in a row, so subsets far down the list are never reached.
    open = [...open, ...outside.map((column) => extended(parent, column, matrix))]
      .sort((a, b) => b.merit - a.merit)
      .slice(0, 10 * lookBack);
    do current = open.shift();
    while (current && visited.size === visited.add(current.members.toSorted().join()).size);
    if (current) yield current;
  }
}

function truthColumns({ target, labels }: Frame): Float32Array[] {
  if (target.kind === 'values') return [target.values];
  const shown = target.count > 2 ? range(target.count) : [1];
  return shown.map((label) => new Float32Array(labels).map((own) => Number(own === label)));
}

export const cfs = defineSelector({
  name: 'cfs',
  title: 'CFS',
  summary:
    'Seeks features that correlate with the class and not with each other. It trains nothing, so it is fast.',
  settings: {
    correlation: {
      type: 'choice',
      label: 'Correlation',
      help: 'Spearman’s is not swayed by long tails.',
      default: 'pearson',
      choices: ['pearson', 'spearman'],
    },
    patience: {
      type: 'integer',
      label: 'Patience',
      help: 'The search stops after this many subsets in a row that are no better than the best.',
      default: 5,
      min: 1,
      max: 1000,
    },
  },
  select(frame, { correlation, patience }, { show }) {
    const table = tableOf(everyEvent(frame));
    const withTruths = { ...table, columns: [...table.columns, ...truthColumns(frame)] };
    const count = table.columns.length;
    // A feature's correlation with several classes is the mean size of those with each.
    const matrix = matrixOf((correlation === 'pearson' ? momentsOf : rankMoments)(withTruths))
      .slice(0, count + 1)
      .map((row) => [...row.slice(0, count), mean(row.slice(count), Math.abs) ?? 0]);

    const plot: SearchPlot = { kind: 'search', step: 'Subset', score: 'Merit', steps: [], outer: null };
    let best = { members: [] as number[], merit: 0 };
    let failures = 0;
    for (const subset of bestFirst(matrix, patience)) {
      // The margin keeps rounding from letting in an exact copy.
      const better = subset.merit > best.merit + 1e-6;
      if (better) best = subset;
      plot.steps.push({ size: subset.members.length, score: subset.merit, best: best.merit });
      show(() => plot);
      failures = better ? 0 : failures + 1;
      if (failures === patience) break;
    }
    return {
      selected: namesOf(frame, best.members),
      plot,
      notes: [`Their merit is ${best.merit.toFixed(4)}.`],
    };
  },
});
