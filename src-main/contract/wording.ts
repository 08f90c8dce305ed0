/** "a, b and c", cut short after a few. */
export function listed(names: readonly string[], most = 6): string {
  const shown =
    names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** "1 event", "2,500 events". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The decimals with which to print a figure: four, or what gives four digits to one that has a unit. */
export const decimalsOf = (value: number): number =>
  value === 0 || (Math.abs(value) >= 0.01 && Math.abs(value) < 10)
    ? 4
    : Math.min(Math.max(3 - Math.floor(Math.log10(Math.abs(value))), 0), 100);

/** A figure with its error, to the decimals that one of this `size` needs. */
export const estimateText = (
  { value, error }: { value: number; error: number },
  size = Math.max(Math.abs(value), error),
): string => {
  const decimals = decimalsOf(size);
  return `${value.toFixed(decimals)} ± ${error.toFixed(decimals)}`;
};

export const figureText = (value: number): string => value.toFixed(decimalsOf(value));

/** A p-value says no more than that it is tiny, and may have rounded to 0. */
export const pValueText = (p: number): string => (p < 0.001 ? 'p < 0.001' : `p = ${rounded(p, 2)}`);

/** A figure for a sentence. A large one keeps all its whole digits. */
export function rounded(value: number, digits = 4): string {
  const whole = Math.abs(value) >= 10 ** digits && Math.abs(value) < 1e15;
  return whole ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(digits)));
}

/** The number that is printed with so many decimals, which may be fewer than none. */
export const roundedTo = (value: number, decimals: number): number =>
  Number(`${Math.round(value * 10 ** decimals)}e${-decimals}`);
