import { least, range, sum } from 'd3-array';
import type { Box, Span } from './box.ts';
import { MISSING } from './grid.ts';

/** An edge gives way by these numbers of bins, to see whether another feature does its work better. */
const GIVE = [2, 8, 32];
const MAX_SWEEPS = 12;

export interface Goal {
  /** The box must keep this weight of signal. */
  signal: number;
  /** The box must stay within `outer`, and contain `inner`. */
  outer: readonly Span[];
  inner?: readonly Span[];
  /** Each condition must remove this weight of background to be worth having. */
  price: number;
}

interface Change {
  feature: number;
  span: Span;
  /** This is the background that passes, plus the price of the conditions. */
  cost: number;
}

/** Finds one feature's cheapest span that keeps the signal, counting only that feature's conditions. */
function cheapestSpan(box: Box, feature: number, goal: Goal): Change {
  const sums = box.histogram(feature);
  const outer = goal.outer[feature];
  const inner = goal.inner?.[feature] ?? { first: Infinity, last: 0, missing: false };
  const best = { feature, span: outer, cost: Infinity };
  const top = box.open[feature].last;
  const mayDropMissing = outer.missing && !inner.missing && sums[2 * MISSING] > 0;

  for (const missing of mayDropMissing ? [true, false] : [outer.missing]) {
    let signal = missing ? sums[2 * MISSING + 1] : 0;
    // `whole` is the background from the outer edge on, and `trimmed` that below `first`.
    let whole = missing ? sums[2 * MISSING] : goal.price;
    let trimmed = 0;
    for (let first = outer.first, last = first; last <= outer.last; last++) {
      signal += sums[2 * last + 1];
      whole += sums[2 * last];
      for (; first < last && first < inner.first && signal - sums[2 * first + 1] >= goal.signal; first++) {
        signal -= sums[2 * first + 1];
        trimmed += sums[2 * first];
      }
      if (signal < goal.signal || last < inner.last) continue;
      const low = outer.first > 0 || trimmed > goal.price ? first : 0;
      const cost = whole + (low > 0 ? goal.price - trimmed : 0) + (last < top ? goal.price : 0);
      if (cost < best.cost) [best.cost, best.span] = [cost, { first: low, last, missing }];
    }
  }
  return best;
}

const allConditions = (box: Box): number => sum(box.spans, (_, feature) => box.conditions(feature));

/** Finds the cheapest change to the span of one feature other than `kept`. */
function bestChange(box: Box, goal: Goal, kept = -1): Change | undefined {
  const conditions = allConditions(box);
  const changes = range(box.spans.length)
    .filter((feature) => feature !== kept)
    .map((feature) => {
      const change = cheapestSpan(box, feature, goal);
      return { ...change, cost: change.cost + goal.price * (conditions - box.conditions(feature)) };
    });
  return least(changes, ({ cost }) => cost);
}

/** Lists the ways to loosen a span, each as a function of where it then stands. */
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

/** This local search loosens one cut, spends the signal gained on the best other, and keeps what helps. */
export function optimise(box: Box, goal: Goal): void {
  let cost = box.background() + goal.price * allConditions(box);
  const adopt = (change: Change | undefined): boolean => {
    // Sums that have had events added and taken away are not exact, and their noise is no gain.
    if (!change || change.cost > cost - 1e-6) return false;
    box.set(change.feature, change.span);
    cost = change.cost;
    return true;
  };

  for (let sweep = 0, before = Infinity; sweep < MAX_SWEEPS && cost < before; sweep++) {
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
