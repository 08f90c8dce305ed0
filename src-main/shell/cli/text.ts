/** Names come from files, and a control character in one could drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function fixed(value: number | null | undefined, digits = 4): string {
  return value === null || value === undefined ? '-' : value.toFixed(digits);
}

export const digits = (value: number | null, count: number): string =>
  value === null ? '-' : String(Number(value.toPrecision(count)));

export function withError(value: number, error: number, digits = 4): string {
  return `${fixed(value, digits)} ± ${fixed(error, digits)}`;
}

/** Aligned columns: those that hold only numbers to the right, the others to the left. */
export function table(header: string[], rows: (string | number)[][]): string {
  const lines = [header, ...rows.map((row) => row.map(String))];
  const pads = header.map((_, column) => {
    const width = lines.reduce((widest, line) => Math.max(widest, line[column].length), 0);
    const numeric = lines.slice(1).every((line) => /^[-+\d.,e%± ]*$/.test(line[column]));
    return (cell: string): string => (numeric ? cell.padStart(width) : cell.padEnd(width));
  });
  return lines
    .map((line) =>
      line
        .map((cell, column) => pads[column](cell))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Joins the parts that are not empty. */
export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
