import { bisectLeft, bisectRight, cumsum } from 'd3';
import { formatNumber } from '../theme/format.ts';
import type { Column } from './types.ts';

export interface Sorting {
  column: number;
  descending: boolean;
}

const collator = new Intl.Collator('en', { numeric: true });

export const widthOf = <Row>({ width = 96 }: Column<Row>): number => width;

export function cellText<Row>({ value, format = formatNumber }: Column<Row>, row: Row): string {
  const shown = value?.(row) ?? '–';
  return typeof shown === 'number' ? format(shown) : shown;
}

export function searchedText<Row>(columns: Column<Row>[], row: Row): string {
  return columns
    .map(({ value }) => value?.(row))
    .filter((value) => typeof value === 'string')
    .join(' ');
}

/** Rows with no value come last in either direction. */
export function sortRows<Row>(rows: readonly Row[], { value }: Column<Row>, descending: boolean): Row[] {
  const sign = descending ? -1 : 1;
  return rows.toSorted((first, second) => {
    const [a, b] = [value?.(first) ?? null, value?.(second) ?? null];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(`${a}`, `${b}`));
  });
}

/** The columns from `first` up to `end` show between two offsets. */
export function columnsInView<Row>(
  columns: Column<Row>[],
  from: number,
  to: number,
): { first: number; end: number; offset: number; total: number } {
  const ends = cumsum(columns, widthOf);
  const first = Math.max(bisectRight(ends, from) - 1, 0);
  return { first, end: bisectLeft(ends, to) + 2, offset: ends[first - 1] ?? 0, total: ends.at(-1) ?? 0 };
}
