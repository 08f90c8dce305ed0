import { quoteName } from '../../contract/expressions.ts';
import type { CutSet } from '../../contract/model/details.ts';
import type { Window } from '../../contract/model/predictors.ts';

type Cut = CutSet['cuts'][number];

function cutText({ name, low, high, missingPasses }: Cut): string {
  const value = quoteName(name);
  const sides = [low === null ? '' : `${value} >= ${low}`, high === null ? '' : `${value} < ${high}`].filter(
    Boolean,
  );
  if (sides.length === 0) return `!isnan(${value})`;
  if (!missingPasses) return sides.join(' && ');
  return `(isnan(${value}) || ${sides.length > 1 ? `(${sides.join(' && ')})` : sides[0]})`;
}

export function describeCuts(windows: Window[], names: string[]): Pick<CutSet, 'cuts' | 'expression'> {
  const cuts = windows.map(({ feature, ...window }) => ({ name: names[feature], ...window }));
  return { cuts, expression: cuts.map(cutText).join(' && ') || '1' };
}
