import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { designOf } from '../../src-main/contract/design.ts';
import { extract } from '../../src-main/frames/sampling.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import { plantedFrame, select, subsetAuc } from '../unit/features/tables.ts';

test('auto finds what was planted in 50,000 events of 300 columns', () => {
  const frame = plantedFrame({ events: 100_000 });
  const fold = { train: allRows(50_000), heldOut: allRows(100_000).subarray(50_000) };
  const { selected } = select('auto', extract(frame, fold.train));
  const groups = selected.filter((name) => name.startsWith('real')).map((name) => name.split('_')[0]);
  expect(selected.filter((name) => !name.startsWith('real')).sort()).toEqual(['xorA', 'xorB']);
  expect(new Set(groups).size).toBe(groups.length);
  expect(groups.length).toBeGreaterThanOrEqual(16);

  const converged = (names) => {
    const subset = names.map((name) => frame.columns.findIndex((column) => column.name === name));
    return subsetAuc(designOf({ learner: 'bdt', settings: {} }), frame, subset, fold);
  };
  const truth = [...range(20).map((index) => `real${index}`), 'xorA', 'xorB'];
  expect(converged(truth) - converged(selected)).toBeLessThan(0.003);
});
