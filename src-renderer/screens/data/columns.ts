import type { ColumnOverview } from '../../../src-main/contract/data/views.ts';
import { overview } from '../../session/data.ts';
import { session } from '../../session/session.svelte.ts';

export const allColumns = (): ColumnOverview[] => overview.latest?.columns ?? [];

export const namesOf = (columns: ColumnOverview[]): string[] => columns.map(({ name }) => name);

export const hasColumn = (name: string): boolean => allColumns().some((column) => column.name === name);

/** The stem, with a number if a column already has that name. */
export function freeName(stem: string): string {
  let name = stem;
  for (let number = 2; hasColumn(name); number++) name = `${stem}${number}`;
  return name;
}

export const numericColumns = (): string[] => namesOf(allColumns().filter(({ type }) => type !== 'text'));

/** Columns with one number in each row. */
export const singleNumbers = (): string[] =>
  namesOf(allColumns().filter(({ type, list }) => type !== 'text' && !list));

/** In the order of the files. Where there are no features yet, every column that can be plotted. */
export function featureColumns(): string[] {
  const features = new Set(session.analysis.features);
  return numericColumns().filter((name) => features.size === 0 || features.has(name));
}

export function onlyIn(names: string[], allowed: string[]): string[] {
  const kept = new Set(allowed);
  return names.filter((name) => kept.has(name));
}
