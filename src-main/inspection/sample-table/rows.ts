// What the cells of a sample table say. It looks at no file.
import type { Sample } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import {
  cellPlace,
  NEEDED_COLUMNS,
  type SampleColumn,
  sampleColumnOf,
  type SampleTable,
  splitUnit,
} from '../../contract/sample-table.ts';
import { isValue, meaningOf } from '../../io/text/spelling.ts';
import { recordFlags } from '../../kernels/delimited.ts';
import { compact } from '../../selection/names.ts';
import { unitIn } from './units.ts';

export interface SampleRow extends Pick<SampleTable['rows'][number], 'number' | 'was'> {
  sample: Pick<Sample, 'name' | 'role' | 'group' | 'scale' | 'weight' | 'cut' | 'constants'>;
  files: string;
  friends: string;
  /** An error about its cell in a column of the table's own, or in a constant's. */
  refusal(column: string, cause: string): InputError;
}

const ROLES: Record<Sample['role'], RegExp> = {
  signal: /^(signals?|sig|s)$/,
  background: /^(backgrounds?|bkg|bg|b)$/,
  data: /^(data|unlabell?ed)$/,
  labelled: /^(labell?ed|bylabel)$/,
};
const [MAX_ROWS, MAX_COLUMNS] = [10_000, 200];
const NUMBER_COLUMNS: (SampleColumn | undefined)[] = ['cross_section', 'luminosity', 'sum_of_weights'];

/** Spreadsheets also write N/A or a dash for an empty cell. NaN and #REF! are mistakes. */
const isEmpty = (cell: string): boolean => /^(n\/?a|none|null|[-–—]*)$/i.test(cell);

/** Each column's own name, or the constant's. An untitled column has none. */
function columnNames({ title, columns, rows }: SampleTable): string[] {
  if (rows.length > MAX_ROWS || columns.length > MAX_COLUMNS)
    throw new InputError(`${title} is too large: it may have ${MAX_ROWS} rows and ${MAX_COLUMNS} columns.`);
  const names = columns.map((column) => sampleColumnOf(column) ?? column.trim());
  const repeated = names.find((name, at) => name !== '' && names.indexOf(name) < at);
  if (repeated !== undefined) throw new InputError(`${title} has two columns named ${repeated}.`);
  const missing = NEEDED_COLUMNS.find((name) => !names.includes(name));
  if (missing) throw new InputError(`${title} has no column ${missing}.`);
  if (rows.length === 0) throw new InputError(`${title} has no samples below its titles.`);
  return names;
}

/** What the luminosities are multiplied by, where the titles give them another unit than the cross sections. */
function unitFactor({ columns }: SampleTable, names: string[]): number {
  const [crossSection, luminosity] = ['cross_section', 'luminosity'].map((name) => {
    const [, unit] = splitUnit(columns[names.indexOf(name)] ?? '');
    return unitIn(unit)?.picobarns ?? NaN;
  });
  return crossSection / luminosity || 1;
}

type NumberReader = (cell: string, refuse: (cause: string) => InputError) => number | null;

/** Reads a cell as a number, or else gives null. The table's other numbers tell whether 1,234 has a decimal mark. */
function numberReader({ rows }: SampleTable, names: string[]): NumberReader {
  const mayHoldNumbers = names.map(
    (name) => !sampleColumnOf(name) || NUMBER_COLUMNS.includes(sampleColumnOf(name)),
  );
  const marks = new Set(
    rows.flatMap(({ cells }) =>
      cells.filter((_, at) => mayHoldNumbers[at]).map((cell) => meaningOf(cell).mark),
    ),
  );
  const hasCommas = marks.has(recordFlags.decimalComma);
  const unclear: (number | false)[] = [
    hasCommas && recordFlags.ambiguousPoint,
    (!hasCommas || marks.has(recordFlags.decimalPoint)) && recordFlags.ambiguousComma,
  ];
  return (cell, refuse) => {
    const meaning = meaningOf(cell);
    if (!isValue(meaning) || !Number.isFinite(meaning.value)) return null;
    if (!unclear.includes(meaning.mark ?? 0)) return meaning.value;
    const whole = cell.replace(/[.,]/, '');
    throw refuse(`"${cell}" could be ${meaning.value} or ${whole}. Write ${cell}0 or ${whole}.`);
  };
}

interface Cells extends Pick<SampleRow, 'refusal'> {
  /** Empty where the table has no such column. */
  text(column: string): string;
  number(column: string): number | null;
}

function roleOf({ text, refusal }: Cells): Sample['role'] {
  const [role] = Object.entries(ROLES).find(([, words]) => words.test(compact(text('role')))) ?? [];
  if (role) return role as Sample['role'];
  throw refusal('role', `"${text('role')}" is no role. Write signal, background, data or labelled.`);
}

/** Data are never scaled. Where no row has a luminosity, the yields are for one unit of it. */
function scaleOf(
  cells: Cells,
  role: Sample['role'],
  hasLuminosities: boolean,
  unit: number,
): Sample['scale'] {
  const { text, number, refusal } = cells;
  const [crossSection, luminosity] = ['cross_section', 'luminosity'].map((column) => {
    const value = number(column);
    if (value !== null || isEmpty(text(column))) return value;
    throw refusal(column, `"${text(column)}" is not a number.`);
  });
  const typedSum = isEmpty(text('sum_of_weights')) ? null : text('sum_of_weights');
  const sumOfWeights = number('sum_of_weights') ?? typedSum;
  if (role === 'data' || (crossSection ?? luminosity ?? sumOfWeights) === null)
    return { kind: 'factor', factor: 1 };
  if (crossSection === null) {
    throw refusal(
      'cross_section',
      'It is empty. Give it, or empty the luminosity and the sum of weights too, to leave the sample unscaled.',
    );
  }
  if (luminosity === null && hasLuminosities)
    throw refusal('luminosity', 'It is empty, and other rows have one.');
  if (luminosity !== null && luminosity <= 0) throw refusal('luminosity', 'It must be above 0.');
  if (typeof sumOfWeights === 'number' && sumOfWeights <= 0)
    throw refusal('sum_of_weights', 'It must be above 0.');
  const integrated = luminosity === null ? 1 : luminosity * unit;
  return integrated === 1 && sumOfWeights === 1
    ? { kind: 'factor', factor: crossSection }
    : { kind: 'crossSection', crossSection, luminosity: integrated, sumOfWeights };
}

function cellsOf(table: SampleTable, names: string[]): Cells[] {
  const readNumber = numberReader(table, names);
  const places = new Map(names.map((name, at) => [name, at]));
  return table.rows.map(({ number, cells }) => {
    const refusal: Cells['refusal'] = (column, cause) =>
      new InputError(cellPlace(table, number, table.columns[places.get(column) ?? -1] ?? column) + cause);
    // pandas and R write their index first, with no title.
    const stray = cells.findIndex((cell, at) => at > 0 && !names[at] && cell.trim() !== '');
    if (stray >= 0) {
      throw refusal(
        String(stray + 1),
        `"${cells[stray]}" is under no title. Give the column one, or put quotes around a cell that holds the separator.`,
      );
    }
    const text = (column: string): string => cells[places.get(column) ?? -1]?.trim() ?? '';
    return { refusal, text, number: (column) => readNumber(text(column), (cause) => refusal(column, cause)) };
  });
}

export function sampleRows(table: SampleTable): SampleRow[] {
  const names = columnNames(table);
  const rows = cellsOf(table, names);
  const hasLuminosities = rows.some(({ text }) => !isEmpty(text('luminosity')));
  const unit = unitFactor(table, names);
  // One word makes a constant text in every sample, as 2016APV does a year.
  const constants = names
    .filter((name) => name !== '' && !sampleColumnOf(name))
    .map((name) => ({
      name,
      isText: rows.some(({ text }) => !isEmpty(text(name)) && !isValue(meaningOf(text(name)))),
    }));

  const numbers = new Map<string, number>();
  return rows.map((cells, index) => {
    const { text, refusal } = cells;
    const { number, was } = table.rows[index];
    const empty = NEEDED_COLUMNS.find((column) => text(column) === '');
    if (empty) throw refusal(empty, 'It is empty.');
    const name = text('name');
    if (numbers.has(name)) throw refusal('name', `"${name}" is also the name in row ${numbers.get(name)}.`);
    numbers.set(name, number);

    const role = roleOf(cells);
    const given = (column: string): string | undefined => (isEmpty(text(column)) ? undefined : text(column));
    const own = constants
      .filter(({ name }) => given(name))
      .map(({ name, isText }) => ({ name, value: (isText ? null : cells.number(name)) ?? text(name) }));
    const sample = {
      name,
      role,
      group: given('group'),
      scale: scaleOf(cells, role, hasLuminosities, unit),
      weight: String(cells.number('weight') ?? given('weight') ?? '') || null,
      cut: given('cut'),
      constants: own.length > 0 ? own : undefined,
    };
    return { number, was, sample, files: text('files'), friends: given('friends') ?? '', refusal };
  });
}
