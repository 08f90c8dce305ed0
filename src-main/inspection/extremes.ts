import { storedBehind } from '../expressions/recipe.ts';
import type { Events } from '../selection/events.ts';
import { type Extreme, type Extremes, extremesOf, profilesOf } from './profile.ts';

/** `sign` is 1 for the low end, and -1 for the high. */
function outermost(a: Extreme, b: Extreme, sign: number): Extreme {
  const [outer, inner] = sign * a.value <= sign * b.value ? [a, b] : [b, a];
  const same = outer.value === inner.value;
  const others = [outer.next, same ? inner.next : inner.value].filter(Number.isFinite);
  return {
    value: outer.value,
    rows: outer.rows + (same ? inner.rows : 0),
    next: sign * Math.min(...others.map((value) => sign * value)),
  };
}

/** Merges the extremes of two blocks of one column. */
export function mergeExtremes(a: Extremes, b: Extremes): Extremes {
  const count = a.count + b.count;
  if (a.present === 0 || b.present === 0) return { ...(a.present === 0 ? b : a), count };
  return {
    count,
    present: a.present + b.present,
    fractional: a.fractional || b.fractional,
    continuous: a.continuous || b.continuous,
    low: outermost(a.low, b.low, 1),
    high: outermost(a.high, b.high, -1),
    atMinus999: a.atMinus999 + b.atMinus999,
  };
}

/** Profiles each stored column of numbers that the expressions read, less its sentinels. A list counts all its elements. */
export async function extremesBehind(
  events: Events,
  expressions: readonly string[],
): Promise<Map<string, Extremes>> {
  const columns = storedBehind(events.analysis, expressions)
    .map((name) => events.column(name))
    .filter(({ type }) => type !== 'text');
  const numbers = columns.filter(({ list }) => !list).map(({ name }) => name);
  const found = new Map<string, Extremes>(await profilesOf(events, numbers));
  for (const { name } of columns.filter(({ list }) => list)) {
    const [extremes] = await events.edited({ objects: name }).mapFeatures([name], extremesOf);
    found.set(name, extremes);
  }
  return found;
}
