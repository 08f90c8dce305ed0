import { sum } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import type { Components } from '../contract/runs/features/structure.ts';
import type { Frame } from '../frames/frame.ts';
import { centreColumns } from '../kernels/columns.ts';
import { project } from '../kernels/matrix.ts';
import { sampleByWeight } from '../frames/sampling.ts';
import { dot } from '../statistics/dot.ts';
import { randomStream } from '../numerics/random.ts';
import { filterRows } from '../numerics/rows.ts';
import { matrixOf, tableAmong } from './correlations.ts';
import { momentsOf } from './moments.ts';
import { principalAxes } from './principal-axes.ts';

const SHOWN_COMPONENTS = 20;
const SHOWN_OF_A_CLASS = 1000;

/** Principal components of the standardised features. A missing value is taken as the mean when an event is projected. */
export function componentsOf(frame: Frame, seed: number): Components {
  const table = tableAmong(frame, 'both');
  const moments = momentsOf(table);
  const spreads = frame.columns.map((_, column) => moments.spread(column));
  const total = spreads.filter(({ sd }) => sd > 0).length;
  if (total === 0) throw new InputError('Every feature is constant, so there are no principal components.');
  const matrix = matrixOf(moments);
  spreads.forEach(({ sd }, column) => (matrix[column][column] = sd > 0 ? 1 : 0));
  const { values, vectors } = principalAxes(matrix);
  const axes = vectors.slice(0, Math.min(SHOWN_COMPONENTS, total));

  const offset = randomStream(seed, 'biplot')();
  const shown = Uint32Array.from(
    [0, 1].flatMap((label) => {
      const rows = filterRows(table.rows, (row) => frame.labels[row] === label && frame.weights[row] > 0);
      return [...new Set(sampleByWeight(rows, frame.weights, SHOWN_OF_A_CLASS, offset))];
    }),
  ).sort();
  const centred = table.columns.map(() => new Float32Array(shown.length));
  centreColumns(table.columns, shown, moments.described, centred);
  const standardising = axes.map((axis) => spreads.map(({ sd }, column) => (sd > 0 ? axis[column] / sd : 0)));
  const means = spreads.map(({ mean }) => mean);
  const origins = standardising.map((axis) => dot(axis, means));
  const scores = project(standardising, centred);

  return {
    names: frame.columns.map(({ name }) => name),
    variances: values.slice(0, total),
    // Correlations taken pair by pair can put more variance in the components than the features have.
    total: Math.max(total, sum(values)),
    loadings: axes.map((axis, index) => axis.map((element) => element * Math.sqrt(values[index]))),
    events: Array.from(shown, (row, at) => ({
      signal: frame.labels[row] === 1 || frame.target.kind === 'values',
      scores: scores.map((component, index) => component[at] - origins[index]),
    })),
  };
}
