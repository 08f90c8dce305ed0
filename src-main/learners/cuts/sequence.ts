// The search finds a box for each signal efficiency.
import { least, range, sum } from 'd3-array';
import type { Window } from '../../contract/model/predictors.ts';
import { type Report, stageOf } from '../../contract/progress.ts';
import { classWeights } from '../../frames/classes.ts';
import type { TrainingData } from '../training-set.ts';
import { Box, type Span } from './box.ts';
import { gridOf, MISSING } from './grid.ts';
import { optimise } from './search.ts';

const LOOSEST = 0.99;
/** A nested sequence is pinned to the free optimum this far along the efficiencies, from the loosest. */
const ANCHORS = [0, 0.5, 0.8];

interface Found {
  spans: Span[];
  background: number;
}

/** The tightest box is first. */
export function searchBoxes(
  events: TrainingData,
  { step, penalty, nested }: { step: number; penalty: number; nested: boolean },
  report: Report<never>,
): Window[][] {
  const grid = gridOf(events);
  const box = new Box(grid, events);
  const totals = classWeights(events);
  const typicalWeight =
    sum(events.weights, (weight, event) => (1 - events.labels[event]) * weight ** 2) / totals[0];
  const efficiencies = [
    LOOSEST,
    ...range(1, (LOOSEST - 1e-9) / step)
      .map((multiple) => multiple * step)
      .reverse(),
  ];
  const moveTo = (spans: readonly Span[]): void => spans.forEach((span, feature) => box.set(feature, span));

  /** Tightens step by step: freely, or else each box within the last and passing through the anchor. */
  const descend = (pass: number, anchor?: { index: number; spans: Span[] }): Found[] => {
    moveTo(box.open);
    return efficiencies.map((efficiency, index) => {
      stageOf(report, pass, nested ? ANCHORS.length + 1 : 1)({ fraction: index / efficiencies.length });
      if (index === anchor?.index) moveTo(anchor.spans);
      optimise(box, {
        signal: efficiency * totals[1],
        outer: anchor ? [...box.spans] : box.open,
        inner: anchor && index < anchor.index ? anchor.spans : undefined,
        price: penalty * Math.sqrt(Math.max(box.background(), typicalWeight) * typicalWeight),
      });
      return { spans: [...box.spans], background: box.background() };
    });
  };

  // Nested in the loosest alone, the tight boxes can be shut out of the corner where they would do best.
  const free = descend(0);
  const sequences = (nested ? ANCHORS : []).map((share, pass) => {
    const index = Math.floor(share * free.length);
    return descend(pass + 1, { index, spans: free[index].spans });
  });
  const best =
    least(sequences, (found) => sum(found, ({ background }) => Math.sqrt(background + typicalWeight))) ??
    free;

  const boxes = best.map(({ spans }) =>
    spans.flatMap((span, feature) => {
      const [low, high] = [span.first - 1, span.last].map((edge) => grid.edges[feature][edge] ?? null);
      const missingPasses = span.missing && grid.members[feature][MISSING].length > 0;
      return box.conditions(feature, span) > 0 ? [{ feature, low, high, missingPasses }] : [];
    }),
  );
  return [...new Map(boxes.map((windows) => [JSON.stringify(windows), windows])).values()].reverse();
}
