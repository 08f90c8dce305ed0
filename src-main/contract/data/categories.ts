// A text column becomes features as one formula for each value, which is 1 where the column has that value and otherwise 0.
import type { Analysis } from '../analysis.ts';
import { quoteName } from '../expressions.ts';

const INDICATOR = /^Alt\$\((.+?) == "(?:[^"\\]|\\.)*", 0\)$/s;

export const indicatorOf = (column: string, value: string): string =>
  `Alt$(${quoteName(column)} == "${value.replaceAll(/["\\]/g, '\\$&')}", 0)`;

/** The names of the formulas that stand for these columns' values. */
export function indicatorsOf({ formulas }: Analysis, columns: readonly string[]): string[] {
  const quoted = new Set<string | undefined>(columns.map(quoteName));
  return formulas
    .filter(({ expression }) => quoted.has(INDICATOR.exec(expression)?.[1]))
    .map(({ name }) => name);
}
