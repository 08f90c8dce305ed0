import { cumsum, range, sum } from 'd3-array';
import type { Window } from '../../contract/model/predictors.ts';
import { scoreOf } from '../../contract/performance.ts';
import type { Report } from '../../contract/progress.ts';
import type { SettingDeclarations, Settings } from '../../contract/settings.ts';
import { classWeights } from '../../metrics/scored.ts';
import { firstBoxes } from '../../models/predictors.ts';
import type { Learner } from '../learner.ts';
import { type Events, eventsOf, subsample, withoutNegativeWeights } from '../training-set.ts';
import { Box } from './box.ts';
import { describeCuts } from './describe.ts';
import { type Grid, gridOf, MISSING } from './grid.ts';
import { optimise } from './search.ts';

const settings = {
  step: {
    type: 'number',
    label: 'Efficiency step',
    help: 'A set of cuts is optimised for every multiple of this signal efficiency, and for 99%.',
    default: 0.05,
    min: 0.01,
    max: 0.5,
  },
  penalty: {
    type: 'number',
    label: 'Price of a cut',
    help: "Each cut must remove this many of the background's standard errors. Higher gives fewer cuts.",
    default: 0.5,
    min: 0,
    max: 100,
    search: { low: 0.1, high: 5, scale: 'log' },
  },
} satisfies SettingDeclarations;

/** More would hardly move a cut on a grid of 250 values. */
const SEARCH_EVENTS = 50_000;
const LOOSEST = 0.99;
/** The least step in margin from one set to the next, so that a cut on the score can choose any of them. */
const LEAST_STEP = 0.02;

function windowsOf(box: Box, { edges, members }: Grid): Window[] {
  return box.spans.flatMap(({ first, last, missing }, feature) => {
    const [low, high] = [edges[feature][first - 1] ?? null, edges[feature][last] ?? null];
    const missingPasses = missing && members[feature][MISSING].length > 0;
    return box.isCut(feature) ? [{ feature, low, high, missingPasses }] : [];
  });
}

/** Tightest first. */
function searchBoxes(
  events: Events,
  { step, penalty }: Settings<typeof settings>,
  report: Report<never>,
): Window[][] {
  const grid = gridOf(events);
  const box = new Box(grid, events);
  const totals = classWeights(events);
  const typicalWeight =
    sum(events.weights, (weight, event) => (1 - events.labels[event]) * weight ** 2) / totals[0];
  const targets = [
    LOOSEST,
    ...range(1, (LOOSEST - 1e-9) / step)
      .map((multiple) => multiple * step)
      .reverse(),
  ];
  const found = targets.map((efficiency, index) => {
    report({
      fraction: index / targets.length,
      message: `Signal efficiency ${Math.round(100 * efficiency)}%`,
    });
    const price = penalty * Math.sqrt(Math.max(box.background(), 0) * typicalWeight);
    optimise(box, { signal: efficiency * totals[1], outer: [...box.spans], price });
    return windowsOf(box, grid);
  });
  return [...new Map(found.map((windows) => [JSON.stringify(windows), windows])).values()].reverse();
}

/** The nearest that keeps falling: the mean of the lowest such sequence above it and the highest below. */
function falling(values: number[]): number[] {
  const tilted = values.map((value, index) => value + LEAST_STEP * index);
  return tilted.map(
    (_, index) =>
      (Math.min(...tilted.slice(0, index + 1)) + Math.max(...tilted.slice(index))) / 2 - LEAST_STEP * index,
  );
}

export const cuts: Learner<typeof settings> = {
  name: 'cuts',
  title: 'Straight cuts',
  summary:
    'The best rectangular cuts for each signal efficiency, to read and copy. What the others have to beat.',
  settings,
  seconds: ({ rows, features }) => features * (0.01 + 1e-6 * Math.min(rows, SEARCH_EVENTS)) + 5e-7 * rows,

  fit(training, chosen, { seed, report }) {
    const { training: positive, notes } = withoutNegativeWeights(training);
    const boxes = searchBoxes(eventsOf(subsample(positive, SEARCH_EVENTS, seed)), chosen, report);

    // By label, the weight that passes each set and no tighter one, and last that which passes none.
    const { inputs, labels, weights } = eventsOf(training);
    const shells = [0, 1].map(() => new Float64Array(boxes.length + 1));
    firstBoxes(boxes, inputs).forEach((box, event) => (shells[labels[event]][box] += weights[event]));
    const levels = falling(
      [...shells[1]].map((signal, box) =>
        Math.log((Math.max(signal, 0) + 1) / (Math.max(shells[0][box], 0) + 1)),
      ),
    );
    const [background, signal] = shells.map((own) => cumsum(own).map((passed) => passed / sum(own)));
    const names = training.frame.columns.map(({ name }) => name);
    return {
      classifier: {
        predictor: {
          kind: 'boxes',
          boxes: boxes.map((windows, box) => ({ windows, margin: levels[box] })),
          outside: levels[boxes.length],
        },
      },
      cutSets: boxes.map((windows, box) => ({
        signalEfficiency: signal[box],
        backgroundEfficiency: background[box],
        score: scoreOf(levels[box]),
        ...describeCuts(windows, names),
      })),
      notes,
    };
  },
};
