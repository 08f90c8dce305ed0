import { quoteName } from '../../contract/expressions.ts';
import type { CutSet } from '../../contract/model/details.ts';

type Cut = CutSet['cuts'][number];

function cutText({ name, low, high, missingPasses }: Cut, sentinels: number[]): string {
  const value = quoteName(name);
  const sides = [low === null ? '' : `${value} >= ${low}`, high === null ? '' : `${value} < ${high}`].filter(
    Boolean,
  );
  const keepsMissing = missingPasses && sides.length > 0;
  // A cut sees a sentinel as a number, so one that the window sends the wrong way is named.
  const strays = sentinels.filter(
    (it) => (it >= (low ?? -Infinity) && it < (high ?? Infinity)) !== keepsMissing,
  );
  const named = strays.map((it) => `${value} ${keepsMissing ? '==' : '!='} ${it}`);
  if (!keepsMissing) return [...(sides.length > 0 ? sides : [`!isnan(${value})`]), ...named].join(' && ');
  return `(${[`isnan(${value})`, ...named, sides.length > 1 ? `(${sides.join(' && ')})` : sides[0]].join(' || ')})`;
}

/** Writes them all as one cut. */
export function cutsText(cuts: Cut[], sentinelsOf: (name: string) => number[] = () => []): string {
  return cuts.map((cut) => cutText(cut, sentinelsOf(cut.name))).join(' && ') || '1';
}
