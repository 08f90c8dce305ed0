import { csvFormatRows } from 'd3';

type CsvValue = string | number | boolean | null | undefined;

/** The header, then the rows. */
export type CsvTable = readonly (readonly CsvValue[])[];

function field(value: CsvValue): string {
  // A spreadsheet would run text that starts like a formula.
  if (typeof value === 'string') return /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return Number.isNaN(value) ? '' : String(value ?? '');
}

export const toCsv = (table: CsvTable): string => `${csvFormatRows(table.map((row) => row.map(field)))}\n`;
