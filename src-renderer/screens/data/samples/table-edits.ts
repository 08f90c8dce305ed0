// Changes to the cells of a sample table, before it is applied.
import { max, range, tsvParseRows } from 'd3';
import { cellPlace, type SampleTable } from '../../../../src-main/contract/sample-table.ts';

export interface Cell {
  row: number;
  column: number;
}

/** With every row as long as the longest, and numbered as the editor shows them, so that messages point there. */
export function squared({ folder, columns, rows }: SampleTable): SampleTable {
  const width = Math.max(columns.length, max(rows, ({ cells }) => cells.length) ?? 0);
  const padded = (cells: string[]): string[] => range(width).map((at) => cells[at] ?? '');
  return {
    title: 'The table',
    folder,
    columns: padded(columns),
    rows: rows.map((row, at) => ({ ...row, number: at + 1, cells: padded(row.cells) })),
  };
}

export const withRow = (table: SampleTable): SampleTable =>
  squared({ ...table, rows: [...table.rows, { number: 0, cells: [] }] });

export const withoutRow = (table: SampleTable, row: number): SampleTable =>
  squared({ ...table, rows: table.rows.toSpliced(row, 1) });

export const withColumn = (table: SampleTable, title: string): SampleTable =>
  squared({ ...table, columns: [...table.columns, title] });

export const withoutColumn = (table: SampleTable, column: number): SampleTable => ({
  ...table,
  columns: table.columns.toSpliced(column, 1),
  rows: table.rows.map((row) => ({ ...row, cells: row.cells.toSpliced(column, 1) })),
});

/** Lays a spreadsheet's block of cells over the table from this cell on, and grows the table to hold it. */
export function withBlock(table: SampleTable, from: Cell, text: string): SampleTable {
  const rows = [...table.rows];
  for (const [down, block] of tsvParseRows(text).entries()) {
    const row = rows.at(from.row + down) ?? { number: 0, cells: table.columns.map(() => '') };
    rows[from.row + down] = { ...row, cells: row.cells.toSpliced(from.column, block.length, ...block) };
  }
  return squared({ ...table, rows });
}

export const withoutEmptyRows = (table: SampleTable): SampleTable => ({
  ...table,
  rows: table.rows.filter(({ cells }) => cells.some((cell) => cell.trim() !== '')),
});

/** The cell that a refusal names. A column without a title goes by its number. */
export function refusedCell(table: SampleTable, message: string): Cell | null {
  const row = Number(/, row (\d+), /.exec(message)?.[1]) - 1;
  const column = table.columns.findIndex((title, at) =>
    message.startsWith(cellPlace(table, row + 1, title.trim() === '' ? String(at + 1) : title)),
  );
  return column < 0 ? null : { row, column };
}
