import { range, sum } from 'd3-array';
import type { Box, Span } from './box.ts';

/** How many bins an edge gives way by, to see whether another feature does its work better. */
const GIVE = [2, 8, 32];
const MOST_SWEEPS = 12;

export interface Goal {
  /** The weight of signal to keep. */
  signal: number;
  /** The spans that the box must stay within. */
  outer: readonly Span[];
  /** The weight of background that each edge must remove to be worth having. */
  price: number;
}

function edgeCount({ open }: Box, feature: number, { first, last, missing }: Span): number {
  return Number(first > 0) + Number(last < open[feature].last) + Number(!missing);
}

const totalEdges = (box: Box): number => sum(box.spans, (span, feature) => edgeCount(box, feature, span));

/** Of all changes to one feature's span, bar `kept`'s, the cheapest that keeps the signal. */
function bestChange(
  box: Box,
  { signal, outer, price }: Goal,
  kept = -1,
): { feature: number; span: Span; cost: number } | null {
  const edges = totalEdges(box);
  let best = null;
  for (let feature = 0; feature < outer.length; feature++) {
    const found = feature === kept ? null : box.tightest(feature, outer[feature], signal);
    if (!found) continue;
    const others = edges - edgeCount(box, feature, box.spans[feature]);
    const cost = found.background + price * (others + edgeCount(box, feature, found.span));
    if (!best || cost < best.cost) best = { feature, span: found.span, cost };
  }
  return best;
}

/** Ways to loosen a span, each as a function of where it then stands. */
function loosenings(outer: Span): ((span: Span) => Span)[] {
  return [
    () => outer,
    (span) => ({ ...span, missing: outer.missing }),
    ...[Infinity, ...GIVE].flatMap((bins) => [
      (span: Span) => ({ ...span, first: Math.max(span.first - bins, outer.first) }),
      (span: Span) => ({ ...span, last: Math.min(span.last + bins, outer.last) }),
    ]),
  ];
}

const isSame = (a: Span, b: Span): boolean =>
  a.first === b.first && a.last === b.last && a.missing === b.missing;

/** A local search at fixed signal: loosen one cut, spend the signal gained on the best other, and keep what helps. */
export function optimise(box: Box, goal: Goal): void {
  let cost = box.background() + goal.price * totalEdges(box);
  const adopt = (change: ReturnType<typeof bestChange>): boolean => {
    // Sums that have had events added and taken away are not exact, and their noise is no gain.
    if (!change || change.cost > cost - 1e-6) return false;
    box.set(change.feature, change.span);
    cost = change.cost;
    return true;
  };

  for (let sweep = 0, before = Infinity; sweep < MOST_SWEEPS && cost < before; sweep++) {
    before = cost;
    adopt(bestChange(box, goal));
    for (const feature of range(goal.outer.length)) {
      for (const loosen of loosenings(goal.outer[feature])) {
        const span = box.spans[feature];
        if (isSame(span, loosen(span))) continue;
        box.set(feature, loosen(span));
        if (!adopt(bestChange(box, goal, feature))) box.set(feature, span);
      }
    }
  }
}
