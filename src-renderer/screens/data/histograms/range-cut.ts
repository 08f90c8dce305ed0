import { quoteName } from '../../../../src-main/contract/expressions.ts';
import { roundedOnAxis } from '../../../plots/bins.ts';

/** The cut that keeps a dragged range, to about a two-hundredth of the axis. Null if it would keep everything. */
export function rangeCut(
  column: string,
  [low, high]: [number, number],
  axisLength: number,
  whole: boolean,
): string | null {
  const name = quoteName(column);
  const rounded = (value: number): number => roundedOnAxis(value, axisLength);
  const [from, to] = whole ? [Math.ceil(low), Math.floor(high)] : [rounded(low), rounded(high)];
  if (whole && from >= to) return `${name} == ${Math.round((low + high) / 2)}`;
  const inclusive = whole ? '=' : '';
  const bounds = [
    low > -Infinity && `${name} >${inclusive} ${from}`,
    high < Infinity && `${name} <${inclusive} ${to}`,
  ];
  return bounds.filter(Boolean).join(' && ') || null;
}
