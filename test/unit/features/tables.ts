import { randomNormal } from 'd3-random';
import { resolveSettings } from '../../../src-main/contract/settings.ts';
import { designOf } from '../../../src-main/contract/design.ts';
import { memoryColumn, memoryFrame, selectColumns } from '../../../src-main/frames/frame.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { auc } from '../../../src-main/metrics/auc.ts';
import { scoreRows } from '../../support/scored.ts';
import { findSelector } from '../../../src-main/features/selectors/index.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';

export const quiet = (seed = 1) => ({ seed, report: () => undefined });

export function dice(seed) {
  const uniform = randomStream(seed, 'table');
  return { uniform, normal: randomNormal.source(uniform)() };
}

/** `columns` maps each name to its values, or to a function of an event's label and row. */
export function frameOf(labels, columns, given = {}) {
  const valuesOf = (column) =>
    Float32Array.from(typeof column === 'function' ? [...labels].map(column) : column);
  return memoryFrame(
    Object.entries(columns).map(([name, column]) => memoryColumn(name, valuesOf(column))),
    { labels: Uint8Array.from(labels), ...given },
  );
}

export const randomLabels = (count, uniform, share = 0.5) =>
  Uint8Array.from({ length: count }, () => uniform() < share);

export const named = (prefix, count, columnAt) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${prefix}${index}`, columnAt(index)]));

export function subsetAuc(design, frame, subset, { train, heldOut }, seed = 1) {
  const own = selectColumns(frame, subset);
  return auc(scoreRows(fitDesign(design, own, train, quiet(seed)).classifier, own, heldOut));
}

export function select(name, frame, settings = {}, seed = 1) {
  const selector = findSelector(name);
  const design = designOf({ learner: settings.model ?? 'quick', settings: {} });
  return selector.select(frame, resolveSettings(selector.settings, settings), {
    ...quiet(seed),
    design,
    show: (plot) => plot(),
  });
}

/**
 * Real features `real0`… of falling strength, three copies of each, a pair whose signs' product carries the class, and
 * noise, both continuous and discrete.
 */
export function plantedFrame({ events, real = 20, width = 300, seed = 1 }) {
  const { uniform, normal } = dice(seed);
  const labels = randomLabels(events, uniform);
  const draw = (valueOf) => Float32Array.from(labels, valueOf);
  const columns = named('real', real, (index) =>
    draw((label) => normal() + label * (0.55 - (0.4 * index) / real)),
  );
  for (const [name, values] of Object.entries(columns)) {
    columns[`${name}_same`] = values;
    columns[`${name}_exp`] = values.map((value) => Math.exp(2 * value));
    columns[`${name}_noisy`] = values.map((value) => value + 0.45 * normal());
  }
  columns.xorA = draw(() => normal());
  columns.xorB = draw(
    (label, row) =>
      Math.abs(normal()) * Math.sign(columns.xorA[row]) * (uniform() < (label ? 0.68 : 0.32) ? 1 : -1),
  );
  const noise = named('noise', width - Object.keys(columns).length, (index) =>
    draw(index % 2 ? () => normal() : () => Math.floor(uniform() * (2 + (index % 30)))),
  );
  return frameOf(labels, { ...noise, ...columns });
}

/** Columns that break careless arithmetic, beside one that separates. */
export function awkwardFrame(events, extra = 0) {
  const { uniform, normal } = dice(events);
  const labels = Uint8Array.from({ length: events }, (_, row) => row % 2);
  const good = Float32Array.from(labels, (label) => normal() + 3 * label);
  const other = good.map(() => normal());
  return frameOf(
    labels,
    {
      good,
      other,
      twin: good,
      sum: good.map((value, row) => value + other[row]),
      constant: () => 7,
      empty: () => NaN,
      sparse: (_, row) => (row % 17 === 0 ? normal() : NaN),
      single: (_, row) => (row === 3 ? 1 : NaN),
      huge: () => 1e37 * normal(),
      tiny: () => 1e-35 * normal(),
      infinite: (_, row) => (row % 9 === 0 ? Infinity : normal()),
      ...named('noise', extra, () => () => normal()),
    },
    {
      weights: Float64Array.from(labels, (_, row) =>
        row % 23 === 5 ? -0.3 : row % 29 === 0 ? 0 : 0.5 + uniform(),
      ),
    },
  );
}

/** The paths of the numbers that JSON cannot hold. */
export function nonFinite(value, path = '') {
  if (typeof value === 'number') return Number.isFinite(value) ? [] : [path];
  if (value === undefined) return [path];
  return Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, part]) =>
    nonFinite(part, `${path}/${key}`),
  );
}

export function csvOf({ columns, labels }) {
  const values = columns.map((column) => column.values());
  const lines = [...labels].map((label, row) => [
    ...values.map((column) => column[row].toPrecision(9)),
    label,
  ]);
  return [[...columns.map(({ name }) => name), 'label'], ...lines].join('\n');
}
