// A sample table as its cells were typed. A file, the clipboard and the window's editor all give this.
import { z } from 'zod';

/** Any other column is a constant. The first three are needed. */
export const SAMPLE_COLUMNS = [
  'name',
  'files',
  'role',
  'group',
  'cross_section',
  'luminosity',
  'sum_of_weights',
  'weight',
  'cut',
  'friends',
] as const;
export type SampleColumn = (typeof SAMPLE_COLUMNS)[number];
export const NEEDED_COLUMNS = SAMPLE_COLUMNS.slice(0, 3);

export const sampleTableSchema = z.object({
  /** What messages call it. */
  title: z.string(),
  /** Its files are relative to this. */
  folder: z.string(),
  columns: z.array(z.string()),
  rows: z.array(
    z.object({
      /** As its user sees it: the line of the file, or the row of the sheet. */
      number: z.int(),
      cells: z.array(z.string()),
      /** The open sample that it was made from. That keeps its sources while the folder and the files stay as they were. */
      was: z
        .object({ name: z.string(), folder: z.string(), files: z.string(), friends: z.string().optional() })
        .optional(),
    }),
  ),
});
export type SampleTable = z.infer<typeof sampleTableSchema>;

/** Takes `Cross section [pb]` apart. */
export function splitUnit(title: string): [name: string, unit: string] {
  const [, name = title, unit = ''] = /^([^[(]+)[[(](.*)[\])]$/s.exec(title.trim()) ?? [];
  return [name.trim(), unit.trim()];
}

/** The column that a title stands for, whatever its case and punctuation, or undefined for a constant. */
export function sampleColumnOf(title: string): SampleColumn | undefined {
  const letters = (text: string): string => text.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');
  const name = letters(splitUnit(title)[0]);
  return SAMPLE_COLUMNS.find((column) => letters(column) === name);
}

/** Each message about a cell starts with this, which lets the editor mark the cell. */
export const cellPlace = (table: Pick<SampleTable, 'title'>, row: number, column: string): string =>
  `${table.title}, row ${row}, column ${column}: `;
