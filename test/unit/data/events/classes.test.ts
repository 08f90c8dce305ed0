import { range, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { classCounts } from '../../../../src-main/frames/classes.ts';
import { loadFrame } from '../../../../src-main/frames/files.ts';
import { assignFolds } from '../../../../src-main/frames/folds.ts';
import { Status } from '../../../../src-main/kernels/events.ts';
import { allRows } from '../../../../src-main/numerics/rows.ts';
import { writeFrame } from '../../../../src-main/selection/frame-writer.ts';
import { populationOf } from '../../../../src-main/selection/population.ts';
import { selectionOf, yieldOf } from '../../../../src-main/selection/selection.ts';
import { eventsBench } from '../../../support/events.ts';

const bench = eventsBench();
const KINDS = ['light', 'b', 'c', 'junk'];

/** Rows 0 to 599 are simulated, and take the kinds in turn. Each weighs 1 more than its kind's index. */
async function withThreeClasses(files, use) {
  const simulated = (row) => ({ x: row + 0.5, kind: KINDS[row % 4], w: 1 + (row % 4) });
  await bench.load(
    bench.csv(600, simulated, `${files}-simulated.csv`),
    ...['--data', bench.csv(50, (row) => ({ x: row + 1000.5 }), `${files}-recorded.csv`)],
    ...['--label', 'kind', '--signal-value', 'b', '--background-value', 'light', 'c'],
    ...['--weight', 'w', '--features', 'x', '--no-guesses'],
  );
  await bench.engine.data.read(bench.analysis(), {}, async (plain) => {
    // An analysis can name only two classes, so the third is written into the rows that it gives.
    const population = await populationOf(plain);
    population.classCount = 3;
    for (let row = 2; row < 600; row += 4) population.labels[row] = 2;
    await use(plain.edited({ cuts: [{ expression: 'x > 200', enabled: true }] }));
  });
}

test('a third class is tallied as itself, apart from unlabelled and dropped rows', () =>
  withThreeClasses('tallied', async (events) => {
    const tallies = await (await selectionOf(events)).tallies();
    const passing = (status, label) =>
      yieldOf(tallies, (tally) => tally.status === status && tally.label === label && tally.reach === 1);
    expect(range(3).map((label) => passing(Status.labelled, label))).toEqual(
      [1, 2, 3].map((weight) => ({ rows: 100, weight: 100 * weight, weightSquared: 100 * weight ** 2 })),
    );
    expect(passing(Status.unlabelled, 0).rows).toBe(50);
    expect(passing(Status.dropped, 0).rows).toBe(100);
    expect(sum(tallies, ({ rows }) => rows)).toBe(650);
  }));

test("a third class keeps its index in a frame's files, where the status is apart", () =>
  withThreeClasses('written', async (events) => {
    for (const part of ['train', 'test', 'data', 'all']) {
      const frame = loadFrame(await writeFrame(events, part, { columns: ['x'] }));
      const rows = [...frame.columns[0].values()].map(Math.floor);
      expect(frame.target).toEqual({ kind: 'classes', count: 3 });
      expect([...frame.labels]).toEqual(rows.map((row) => (row < 600 ? row % 4 : 0)));
      expect([...frame.statuses()]).toEqual(
        rows.map((row) => (row < 600 ? Status.labelled : Status.unlabelled)),
      );
      expect(frame.labels.includes(2)).toBe(part !== 'data');
    }
  }));

test('a third class is counted, and dealt evenly among folds, as itself', () =>
  withThreeClasses('dealt', async (events) => {
    const frame = loadFrame(await writeFrame(events, 'labelled', { columns: ['x'] }));
    expect(classCounts(frame)).toEqual([100, 100, 100]);
    // Of two classes, the first sample's class 2 would be the second sample's class 0.
    const twoSamples = { ...frame, samples: frame.samples.map((_, row) => Number(row >= 150)) };
    const rows = allRows(300);
    const folds = assignFolds(twoSamples, rows, 5, 1);
    for (const half of [rows.subarray(0, 150), rows.subarray(150)]) {
      for (const fold of range(5))
        expect(
          classCounts(
            frame,
            half.filter((row) => folds[row] === fold),
          ),
        ).toEqual([10, 10, 10]);
    }
  }));
