import { PACKED_SCALE, type PackedCorrelations } from '../contract/packed-correlations.ts';
import type { Correlations } from '../contract/runs/features/structure.ts';

export function packCorrelations({ matrix, ...rest }: Correlations): PackedCorrelations {
  const values = new Int16Array((matrix.length * (matrix.length + 1)) / 2);
  let at = 0;
  matrix.forEach((row, a) => {
    for (let b = 0; b <= a; b++) values[at++] = Math.round(row[b] * PACKED_SCALE);
  });
  return { ...rest, triangle: Buffer.from(values.buffer).toString('base64') };
}
