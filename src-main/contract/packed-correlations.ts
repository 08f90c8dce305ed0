// Correlations on their way to the window. As JSON, those of 2,000 features are 40 MB and stall both ends for a second.
import type { Correlations } from './runs/features/structure.ts';

export interface PackedCorrelations extends Omit<Correlations, 'matrix'> {
  /** The lower triangle and the diagonal, row by row, as little-endian int16 in base 64. */
  triangle: string;
}

/** Four decimals. A difference of two correlations still fits. */
export const PACKED_SCALE = 10_000;

/** Rows between two pauses, in which the window can answer. */
const ROWS_AT_ONCE = 250;

export async function unpackCorrelations({ triangle, ...rest }: PackedCorrelations): Promise<Correlations> {
  const bytes = atob(triangle);
  const count = rest.names.length;
  const matrix: number[][] = [];
  for (let a = 0; a < count; a++) {
    const row = new Array<number>(count);
    for (let b = 0; b < count; b++) {
      const at = b <= a ? a * (a + 1) + 2 * b : b * (b + 1) + 2 * a;
      row[b] = (((bytes.charCodeAt(at + 1) << 24) >> 16) | bytes.charCodeAt(at)) / PACKED_SCALE;
    }
    if (matrix.push(row) % ROWS_AT_ONCE === 0) await new Promise((resolve) => setTimeout(resolve));
  }
  return { ...rest, matrix };
}
