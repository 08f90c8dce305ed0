/** A spreadsheet runs a cell that starts like this as a formula. */
export const FORMULA_START = /^[=+\-@\t\r]/;

/** A leading apostrophe keeps it text. */
export const neverFormula = (text: string): string => text.replace(FORMULA_START, "'$&");

export const withoutTextMark = (text: string): string =>
  text.startsWith("'") && FORMULA_START.test(text.slice(1)) ? text.slice(1) : text;

/** A column's name in CSV, quoted where a reader would split, trim or skip it. */
export function headerCell(name: string): string {
  const text = neverFormula(name);
  return /[",\r\n]|^[\s#]|\s$|^$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
