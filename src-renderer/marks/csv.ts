import { csvFormatRows } from 'd3';
import { neverFormula } from '../../src-main/contract/spreadsheets.ts';

type CsvValue = string | number | boolean | null | undefined;

/** The header, then the rows. */
export type CsvTable = readonly (readonly CsvValue[])[];

function field(value: CsvValue): string {
  if (typeof value === 'string') return neverFormula(value);
  return Number.isNaN(value) ? '' : String(value ?? '');
}

export const toCsv = (table: CsvTable): string => `${csvFormatRows(table.map((row) => row.map(field)))}\n`;
