// Correlations on their way to the window. As JSON, those of 2,000 features are 40 MB and stall both ends for a second.
import type { Correlations } from './runs/features/structure.ts';

export interface PackedCorrelations extends Omit<Correlations, 'matrix'> {
  /** The lower triangle and the diagonal, row by row, as little-endian int16 in base 64. */
  triangle: string;
}

/** Four decimals. A difference of two correlations still fits. */
export const PACKED_SCALE = 10_000;

export function unpackCorrelations({ triangle, ...rest }: PackedCorrelations): Correlations {
  const bytes = atob(triangle);
  const valueAt = (at: number): number =>
    (((bytes.charCodeAt(2 * at + 1) << 24) >> 16) | bytes.charCodeAt(2 * at)) / PACKED_SCALE;
  const matrix = rest.names.map((_, a, { length }) => {
    const row = new Array<number>(length);
    for (let b = 0; b < length; b++) row[b] = valueAt(b <= a ? (a * (a + 1)) / 2 + b : (b * (b + 1)) / 2 + a);
    return row;
  });
  return { ...rest, matrix };
}
